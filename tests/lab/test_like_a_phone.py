"""What frameworks take for granted of ART, of Android's classes and of the kernel."""

import base64
import hashlib

import pytest

from pytest_arthook.lab.spec import LABS
from tests.lab.programs import EVERY_IMAGE, labs, ndk_library, run_checks, run_java

DIGESTS = ("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512")
APEX = {29: "com.android.runtime", 34: "com.android.art"}


@pytest.mark.parametrize("name", EVERY_IMAGE)
def test_libart_has_a_phones_path_symbols_and_strings(name, started):
    ran = run_checks(started, ndk_library(name, "libart.c"), count=8)

    assert f"loaded from /apex/{APEX[LABS[name].api]}/lib64/libart.so\n" in ran.stdout


@pytest.mark.parametrize("name", EVERY_IMAGE)
def test_qemu_does_what_the_kernel_does(name, started):
    run_checks(started, ndk_library(name, "kernel.c"), count=7)


@pytest.mark.parametrize("name", labs("lab", "lab:art14"))
def test_no_stack_is_executable(name, started):
    maps = run_java(started, "Maps").stdout.splitlines()

    assert any(each.endswith("/libart.so") for each in maps)
    assert not [each for each in maps if " rwxp " in each]


@pytest.mark.parametrize("name", labs("lab", "lab:art14", "lab:art14-arm64"))
def test_ordinary_java_runs_on_a_vm_that_starts_as_a_phones(name, started):
    def digest(algorithm):
        hashed = hashlib.new(algorithm.replace("-", ""), bytes(999) + b"abc")
        return base64.b64encode(hashed.digest()).decode()

    ran = run_java(started, "Ordinary", *DIGESTS, options="-Xmx32m -XX:HeapGrowthLimit=16m")

    assert dict(line.split("=", 1) for line in ran.stdout.splitlines()) == {
        "collections": "[19, 7, {18=18, 19=19}]",
        "text": "a+bcd",
        "json": "json",
        "handled": "true",
        **{algorithm: digest(algorithm) for algorithm in DIGESTS},
        "random": "true",
        "heap": started.getprop("dalvik.vm.heapgrowthlimit").removesuffix("m"),
        "library path": "/system/lib64 null",
    }


def test_the_callers_library_path_is_the_whole_path(lab):
    ran = run_java(lab, "Ordinary", libraries=[ndk_library("lab", "constructed.c")])

    folder, in_environment = ran.stdout.rpartition("library path=")[2].split()
    assert folder == in_environment
    assert folder.startswith("/data/local/tmp/")
    assert ":" not in folder
