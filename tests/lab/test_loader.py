"""The lab refuses what Android's linker refuses, and says why."""

import pytest

from pytest_arthook.builds.staging import stage_folder
from pytest_arthook.lab.gaps import gap_in
from pytest_arthook.lab.image import image
from pytest_arthook.lab.linking import check_imports
from pytest_arthook.lab.running import running_lab
from pytest_arthook.lab.spec import LABS
from pytest_arthook.toolchain.elf import read_library
from pytest_arthook.toolchain.native import TARGETS
from pytest_arthook.toolchain.trap import trap_library
from tests.lab.loading import CASES, libraries_of
from tests.lab.programs import EVERY_IMAGE, labs, ndk_library, run_checks, run_java
from tests.support.frameworks import framework

STARTS = "  start_bridge(env);\n"
OPENS_ART = 'void* dlopen(const char*, int); void** opened = dlopen("libart.so", 2);'


def said_of(device, libraries):
    path = f"{stage_folder(device, libraries)}/{libraries[0].name}"
    return run_java(device, "Loads", path, libraries=libraries).stdout


@pytest.fixture(scope="module")
def device():
    with running_lab(LABS["lab"]) as running:
        yield running


@pytest.mark.parametrize("case", CASES)
def test_a_library_is_loaded_or_refused_as_on_a_phone(device, case):
    libraries = libraries_of("lab", case)

    said = said_of(device, libraries)

    assert CASES[case].said in said
    # Neither before the run nor after it is that taken for the lab's own gap.
    check_imports(libraries, image(LABS["lab"]), "lab")
    assert gap_in(LABS["lab"], said) is None


@pytest.mark.parametrize("name", labs("lab", "lab:art14"))
def test_a_function_of_a_later_android(name, started):
    library = ndk_library(name, "importing.c", "-DIMPORT=memfd_create")

    said = said_of(started, [library])

    assert ("cannot locate symbol" if LABS[name].api == 29 else "loaded") in said
    assert gap_in(LABS[name], said) is None


def test_a_function_that_only_the_lab_lacks_is_its_gap(device):
    said = said_of(device, [ndk_library("lab", "importing.c", "-DIMPORT=cbrtl", needs=("m",))])

    assert "lacks the function cbrtl" in gap_in(LABS["lab"], said)


def test_a_need_of_libart_is_the_builds_fault(device):
    art = ndk_library("lab", "stub.c", name="art", needs=())
    library = ndk_library("lab", "importing.c", str(art))

    check_imports([library], image(LABS["lab"]), "lab")
    assert 'library "libart.so" needed or dlopened by' in said_of(device, [library])


@pytest.mark.parametrize("how", ["loaded before", "on its run path"])
def test_a_need_from_outside_the_library_path(device, how):
    own = ndk_library("lab", "importing.c", "-DOWN", name="own")
    flags = ["-Wl,-rpath,$ORIGIN"] if how == "on its run path" else []
    library = ndk_library("lab", "importing.c", "-DIMPORT=own", str(own), *flags)
    folder = stage_folder(device, [library, own])
    paths = [f"{folder}/{each.name}" for each in ([library] if flags else [own, library])]

    assert run_java(device, "Loads", *paths).stdout.split() == ["loaded"] * len(paths)


@pytest.mark.parametrize("name", EVERY_IMAGE)
def test_a_build_cannot_open_what_is_private(name, started):
    own = ndk_library(name, "importing.c", "-DOWN", name="own")
    library = ndk_library(name, "opening.c", f'-DAPEX="{LABS[name].art.apex}"')

    run_checks(started, library, own, count=9)


@pytest.mark.parametrize(
    "then",
    [
        pytest.param("if (!opened) return JNI_ERR;", marks=pytest.mark.slow),
        "vm = *(void* volatile*)opened;",
    ],
    ids=["says so", "crashes"],
)
def test_a_build_that_needs_to_open_libart_fails_to_start(project, then):
    aar = framework("rooted", methods={STARTS: STARTS + OPENS_ART + then})

    run = project.arthook("check", aar, "--device=lab", "--scenario=throws", "--json")

    [finding] = run.json["scenarios"][0]["findings"]
    assert finding["outcome"] == "failed-to-start", run
    assert 'library "libart.so" needed or dlopened by' in finding["text"]


def test_a_build_that_does_without_libart_passes(project):
    aar = framework("rooted", methods={STARTS: STARTS + OPENS_ART + "(void)opened;"})

    # The second job runs on a copy of the lab, which has a name of its own.
    scenarios = ("--scenario=throws", "--scenario=method-kinds", "--jobs=2")
    run = project.arthook("check", aar, "--device=lab", *scenarios)

    assert run.status == 0, run


@pytest.mark.parametrize("abi", TARGETS)
def test_the_trap_library_imports_only_what_bionic_has(abi):
    imports, lab = read_library(trap_library(abi)).imports, image(LABS["lab"])
    offered = [read_library(lab / "system/lib64" / x).exports for x in ("libc.so", "libdl.so")]

    assert imports - offered[0] - offered[1] == set()
