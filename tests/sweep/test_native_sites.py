"""Breakpoints in a build's own libraries."""

from pathlib import Path

import pytest

from pytest_arthook.lab.image import image
from pytest_arthook.lab.spec import LABS
from pytest_arthook.toolchain import trap
from pytest_arthook.toolchain.native import TARGETS, compile_library
from tests.support.frameworks import framework, repacked
from tests.support.seeded import INVOKE

NARROW = ("--victim=static", "--stage=call", "--json")
CALLS_IT = {
    "static void start() {}": """static void start() { System.loadLibrary("awkward"); }
        static native int same(int value);""",
    INVOKE: f"arguments[0] = same((Integer) arguments[0]); {INVOKE}",
}


def awkward(project, *flags, lab="lab"):
    abi, bionic = LABS[lab].cpu.abi, (f"-L{image(LABS[lab])}/system/lib64", "-lc")
    library = project.path / "libawkward.so"
    options = ["-O2", "-s", "-fno-rtti", "-fno-exceptions", "-fno-threadsafe-statics"]
    compile_library(
        [Path(__file__).with_name("awkward.cc")], abi, library, [*options, *flags, *bionic]
    )
    added = {f"jni/{abi}/{library.name}": library.read_bytes()}
    aar = framework("rooted", Backup=CALLS_IT)
    return repacked(aar, project.path / "awkward.aar", lambda entries: entries.update(added))


@pytest.mark.parametrize(
    ("lab", "is_racy"),
    [
        ("lab", 0),
        ("lab", 1),
        ("lab:arm64", 1),
        pytest.param("lab:arm64", 0, marks=pytest.mark.slow),
    ],
)
def test_stripped_optimised_cxx_with_its_own_handlers(project, lab, is_racy):
    aar = awkward(project, f"-DRACY={is_racy}", lab=lab)

    words = ("--rival=call", "--skip=libsample.so", "--skip=arthook.sample")
    run = project.arthook("sweep", aar, f"--device={lab}", *NARROW, *words)

    [result] = run.json["results"]
    assert (run.status, len(result["windows"])) == (is_racy, is_racy), run
    assert result["evidence"]["native_sites_reached"] > 8
    assert result["coverage"]["left_out"] == ["arthook.sample", "libsample.so"]
    for window in result["windows"]:
        [site] = window["sites"]
        assert (site["kind"], site["library"], site["method"]) == ("native", "libawkward.so", None)
        assert f"call:libawkward.so+{site['offset']:#x}:5@" in window["replay"]


def test_a_site_has_its_function_and_line_where_there_are_symbols(project):
    run = project.arthook("sweep", framework("repro"), "--device=lab", *NARROW)

    site = run.json["windows"][0]["sites"][0]
    assert (site["method"], Path(site["file"]).name) == (
        "Java_arthook_sample_Art_refresh",
        "methods.c",
    )
    assert site["line"] > 0


@pytest.mark.parametrize(("is_racy", "has_some"), [(1, True), (1, False), (0, True)])
def test_code_with_no_unwind_data(project, is_racy, has_some):
    # As the NDK's start-up files do, it gives one function of the library unwind data.
    runtime = project.write("crt.s", ".text\n.cfi_startproc\nret\n.cfi_endproc\n")
    flags = ("-fno-unwind-tables", "-fno-asynchronous-unwind-tables", *[str(runtime)] * has_some)
    words = ("--device=lab", "--rival=call", "--skip=libsample.so", "--skip=arthook.sample")

    run = project.arthook("sweep", awkward(project, f"-DRACY={is_racy}", *flags), *NARROW, *words)

    assert (run.status, len(run.json["windows"])) == (is_racy, is_racy), run
    assert run.json["results"][0]["evidence"]["native_sites_reached"] > 8


def test_code_in_which_no_breakpoint_can_go(project):
    said = "a library's code cannot be written to (errno 13)"
    words = ("sweep", awkward(project, "-DRACY=0", "-DSEALED"), "--device=lab", *NARROW)

    doubted, trusted = project.arthook(*words), project.arthook(*words, "--trust-hammer")

    assert (doubted.status, said in doubted.json["results"][0]["text"]) == (2, True), doubted
    assert trusted.status == 0, trusted


@pytest.mark.parametrize("abi", TARGETS)
def test_the_trap_library_is_built_from_todays_source(abi, tmp_path):
    trap.build_trap(abi, tmp_path / trap.NAME)

    for library in (trap.trap_library(abi), tmp_path / trap.NAME):
        assert trap.source_digest().encode() in library.read_bytes(), trap.__doc__
