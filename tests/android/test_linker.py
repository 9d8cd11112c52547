"""Our libraries under Android's own linker, and the lab's loader beside it."""

import zipfile
from pathlib import Path

import pytest

from pytest_arthook.builds.native_sites import native_sites
from pytest_arthook.builds.samples import LAYERS, sample_aar
from pytest_arthook.builds.staging import stage_file, stage_folder
from pytest_arthook.lab.image import image
from pytest_arthook.lab.running import running_lab
from pytest_arthook.lab.spec import LABS
from pytest_arthook.toolchain import bionic
from pytest_arthook.toolchain.elf import read_library
from pytest_arthook.toolchain.native import compile_bare, compile_library
from pytest_arthook.toolchain.trap import trap_library
from tests.android.system import QEMU, ROOT, SYSTEMS, install, library
from tests.lab.loading import CASES, libraries_of

ABI = "arm64-v8a"
RACY = "int change_between_reads(volatile int* word) { int first = *word; return *word - first; }"
RAN = 1


@pytest.fixture(scope="module", params=SYSTEMS)
def system(request):
    return request.param


@pytest.fixture(scope="module")
def android(system, tmp_path_factory):
    """Runs the driver on some libraries, of which it loads the first, and gives its lines."""

    def run(libraries, *words):
        folder = stage_folder(lab, libraries)
        words = [f"{ROOT}/driver", folder, libraries[0].name, *map(str, words)]
        ran = lab.shell([*QEMU.split(), f"{ROOT}/system/bin/linker64", *words])
        return ran.stdout.splitlines()

    needs = ("libc.so", "libdl.so", "libdl_android.so")
    driver = tmp_path_factory.mktemp("driver") / "driver"
    options = ["-fno-builtin", "-Wl,-e,_start", *(str(library(system, name)) for name in needs)]
    compile_bare([Path(__file__).with_name("driver.c")], ABI, driver, options)
    with running_lab(LABS["lab:arm64"]) as lab:
        install(system, lab, libraries=(*needs, "liblog.so", "libm.so"))
        lab.push(driver, f"{ROOT}/driver", 0o755)
        run.lab = lab
        yield run


def test_the_trap_library_loads_and_a_rival_acts_at_a_breakpoint(android, tmp_path):
    (source := tmp_path / "racy.c").write_text(RACY)
    compile_library([source], ABI, racy := tmp_path / "libracy.so")
    found = native_sites([racy])
    entries = found.layout[0].partition(":")[0]
    table = stage_file(android.lab, found.table)

    said = android([trap_library(ABI), racy], table, entries, *(x.id for x in found.sites))

    # Only the rival that acts just before the second read is seen.
    assert said == ["loaded", f"outcome {RAN}, change 0", f"outcome {RAN}, change 1"]


@pytest.mark.parametrize("name", LAYERS)
def test_a_sample_loads(android, name, tmp_path):
    with zipfile.ZipFile(sample_aar(name)) as aar:
        sample = Path(aar.extract(f"jni/{ABI}/libsample.so", tmp_path))

    assert android([sample]) == ["loaded"]


@pytest.mark.parametrize("case", CASES)
def test_it_says_what_the_lab_is_held_to(android, case):
    [said] = android(libraries_of("lab:arm64", case))

    assert CASES[case].said in said


@pytest.mark.parametrize("name", bionic.BESIDE_LIBC)
def test_our_division_is_bionics(system, name):
    assert bionic.BESIDE_LIBC[name] - read_library(library(system, name)).exports == set()
    assert bionic.BESIDE_LIBC[name] & read_library(library(system, "libc.so")).exports == set()


@pytest.mark.parametrize("name", ["libc.so", "libdl.so", "libm.so", "libstdc++.so"])
def test_the_labs_library_has_nothing_that_androids_lacks(system, name):
    ours = read_library(image(LABS["lab:arm64"]) / "system/lib64" / name).exports

    assert len(ours) > 5
    assert ours - read_library(library(system, name)).exports == set()
