"""Android's linker takes an import only from a library that is named, so ours must name them."""

import zipfile

import pytest

from pytest_arthook.builds.samples import LAYERS, sample_aar
from pytest_arthook.toolchain import bionic
from pytest_arthook.toolchain.elf import read_library
from pytest_arthook.toolchain.native import TARGETS, compile_bare, compile_library, ndk_clang
from pytest_arthook.toolchain.trap import trap_library

USES_ALL_FOUR = """
    int getpid(void), dladdr(void), __android_log_write(void);
    double cbrt(double);
    double use(double x) { return getpid() + dladdr() + __android_log_write() + cbrt(x); }
"""
# movq $15, %rax; syscall
SIGNAL_RETURN = bytes.fromhex("48c7c00f0000000f05")


def unnamed_needs(path):
    library = read_library(path)
    return {bionic.library_of(symbol) for symbol in library.imports} - set(library.needs)


@pytest.mark.parametrize("abi", TARGETS)
def test_the_trap_library_names_its_needs(abi):
    assert "dl_iterate_phdr" in read_library(trap_library(abi)).imports
    assert unnamed_needs(trap_library(abi)) == set()


@pytest.mark.parametrize("name", LAYERS)
def test_the_samples_name_their_needs(name, tmp_path):
    with zipfile.ZipFile(sample_aar(name)) as aar:
        aar.extractall(tmp_path)

    found = {path.parent.name: unnamed_needs(path) for path in tmp_path.glob("jni/*/*.so")}

    assert found == {abi: set() for abi in TARGETS}


@pytest.mark.skipif(ndk_clang() is not None, reason="an NDK names libc.so and libdl.so by itself")
def test_a_library_names_what_it_imports_from_and_no_more(tmp_path):
    (every := tmp_path / "every.c").write_text(USES_ALL_FOUR)
    (plain := tmp_path / "plain.c").write_text("int getpid(void); int use() { return getpid(); }")

    compile_bare([every], "x86_64", tmp_path / "bare.so")
    compile_library([every], "x86_64", tmp_path / "every.so")
    compile_library([plain], "x86_64", tmp_path / "plain.so")

    assert unnamed_needs(tmp_path / "bare.so") == {"libc.so", "libdl.so", "liblog.so", "libm.so"}
    assert unnamed_needs(tmp_path / "every.so") == set()
    assert read_library(tmp_path / "plain.so").needs == ("libc.so",)


def test_the_x86_64_restorer_is_the_one_that_androids_unwinder_knows():
    assert SIGNAL_RETURN in trap_library("x86_64").read_bytes()
