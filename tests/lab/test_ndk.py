"""A library that the NDK built loads, and gets bionic's ABI."""

import pytest

from pytest_arthook.core.errors import LabError
from pytest_arthook.lab.image import image
from pytest_arthook.lab.linking import check_imports
from pytest_arthook.lab.spec import LABS
from tests.lab.programs import EVERY_IMAGE, labs, ndk_library, run_checks, run_java

STABLE_LIBRARIES = ("android", "stdc++", "m", "dl", "c")
ODDITIES = {
    "null constructors": ["-DNULL_ENTRIES"],
    "packed relocations": ["-Wl,--pack-dyn-relocs=android"],
    "relative bitmaps": ["-Wl,--pack-dyn-relocs=android+relr,--use-android-relr-tags"],
    "no word on the stack": ["-Wl,-z,nognustack"],
}


@pytest.mark.parametrize("name", EVERY_IMAGE)
def test_what_differs_from_glibc_has_bionics_abi(name, started):
    # The lab's own libz calls itself libz.so.1, which a library linked to it would ask for.
    libz = ndk_library(name, "importing.c", name="z", needs=())
    library = ndk_library(name, "bionic.c", str(libz), needs=STABLE_LIBRARIES)
    check_imports([library], image(LABS[name]), name)

    assert run_checks(started, library, count=15).stderr == "to stderr"
    assert "through syslog" in started.shell("logcat -d").stdout


@pytest.mark.parametrize("name", labs("lab", "lab:art14", "lab:art14-arm64"))
@pytest.mark.parametrize("oddity", ODDITIES)
def test_what_bionics_loader_tolerates(name, started, oddity):
    library = ndk_library(name, "constructed.c", *ODDITIES[oddity])

    assert "loaded from /tmp/mended" in run_checks(started, library, count=2).stdout


def test_a_need_is_mended_too(lab):
    need = ndk_library("lab", "constructed.c", "-DNULL_ENTRIES", name="need")
    library = ndk_library("lab", "stub.c", "-DEMPTY", str(need))

    assert "/libneed.so" in run_checks(lab, library, need, count=2).stdout


def test_an_ordinary_library_is_loaded_as_it_is(lab):
    ran = run_checks(lab, ndk_library("lab", "constructed.c"), count=2)

    assert "loaded from /data/local/tmp/" in ran.stdout


def test_an_import_of_a_later_version_is_found(lab, tmp_path):
    versions = tmp_path.parent / "versions.map"
    versions.write_text("LIBC_Q { *; };")
    stub = ndk_library("lab", "stub.c", f"-Wl,--version-script={versions}", name="c", needs=())

    run_checks(lab, ndk_library("lab", "constructed.c", str(stub), needs=("dl",)), count=2)


def test_a_phones_library_is_the_labs_gap_and_the_builds_own_is_not(lab):
    def needing(name):
        need = ndk_library("lab", "stub.c", name=name, needs=())
        return ndk_library("lab", "constructed.c", str(need))

    with pytest.raises(LabError, match=r"lab lacks libEGL\.so, which libchecks\.so imports"):
        check_imports([needing("EGL")], image(LABS["lab"]), "lab")
    check_imports([needing("mine")], image(LABS["lab"]), "lab")
    assert run_java(lab, "Native", "checks", libraries=[needing("mine")], check=False).status
    assert "libmine.so" in lab.shell("logcat -d").stdout
