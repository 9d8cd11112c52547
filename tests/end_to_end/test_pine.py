"""The released Pine, unmodified but for the probes, and patched at test time with a guard."""

import pytest

from pytest_arthook.builds.archives import unpack
from pytest_arthook.lab.art14 import JAVASSIST
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_tree, write_jar
from pytest_arthook.toolchain.maven import maven_jars
from tests.support.frameworks import framework
from tests.support.project import EMPTY_STRESS_TEST, ROOT


def guarded(pine, sample, folder):
    """The patched class comes first, so it is the one that counts."""
    guard, tool = framework(sample, "pine_guard"), maven_jars(JAVASSIST)
    classes = unpack([pine, guard]) / "classes.jar"
    jvm.javac([ROOT / "tests/support/GuardPine.java"], folder / "tool", tool)
    words = [folder / "patched", classes, jvm.android_jar()]
    jvm.java([folder / "tool", *tool], "GuardPine", words)
    write_jar(folder / "patch.jar", read_tree(folder / "patched"))
    return f"guarded={folder / 'patch.jar'},{pine},{guard}"


def test_one_marker_finds_the_crash(project, pine):
    project.write("test_it.py", EMPTY_STRESS_TEST)

    run = project.pytest("--device=lab:arm64", f"--build={pine}")

    assert run.status == 1
    assert "SIGSEGV" in run.stdout
    assert "armed probe: Pine.callBackupMethod" in run.stdout


def windows_of(project, pine, *words):
    """By victim, stage, rival and method."""
    found = project.arthook("sweep", pine, "--device=lab:arm64", "--json", *words).json
    assert not any(each["doubts"] for each in found["results"])
    return {
        tuple(x[k] for k in ("victim", "stage", "rival", "method")): x for x in found["windows"]
    }


@pytest.mark.slow
def test_the_same_windows_ten_times(project, pine):
    def sweep():
        words = ("--victim=static", "--rival=gc,call,unhook,suspend")
        raw = ("--victim=instance", "--stage=call")
        return windows_of(project, pine, *words) | windows_of(project, pine, *raw)

    runs = [sweep() for _ in range(10)]

    assert {
        ("static", "install", "gc", "libpine.so"),
        ("static", "call", "gc", "Pine.callBackupMethod"),
        ("instance", "call", "gc", "Arm64Entry.intBridge"),
        ("static", "install", "call", "Pine.hookNewMethod"),
        ("static", "call", "unhook", "Pine.handleCall"),
    } <= set(runs[0])
    assert runs[0]["static", "call", "suspend", "Arm64Entry.intBridge"]["outcome"] == "hung"
    sites = [{key: [x["id"] for x in each["sites"]] for key, each in run.items()} for run in runs]
    assert sites == sites[:1] * 10


@pytest.mark.parametrize(("guard", "verdict"), [("fixed", "fixed"), ("inert", "not-fixed")])
def test_with_a_guard(project, pine, guard, verdict):
    patched = guarded(pine, guard, project.path)

    words = (
        "--device=lab:arm64",
        "--victim=static",
        "--stage=call",
        "--window=callBackupMethod",
        "--json",
    )
    run = project.arthook("compare", pine, patched, *words)

    assert run.json["verdict"] == verdict, run


def test_through_the_xposed_api(project, pine, pine_xposed):
    words = ("--device=lab:arm64", "--victim=static", "--stage=call", "--json")

    run = project.arthook("sweep", f"{pine},{pine_xposed}", *words)

    assert "xposed adapter" in run.stderr
    assert [each["method"] for each in run.json["windows"]] == ["Pine.callBackupMethod"]


@pytest.mark.slow
def test_it_skips_only_what_needs_a_compiler(project, pine):
    scenarios = project.arthook("check", pine, "--device=lab:arm64", "--json").json["scenarios"]

    assert [each["name"] for each in scenarios if each["outcome"] == "skipped"] == [
        "hot-calls",
        "jit-cache",
        "aot-code",
    ]
    assert not any(each["doubts"] for each in scenarios)


@pytest.mark.art14
@pytest.mark.slow
@pytest.mark.parametrize("run", range(20))
def test_the_founding_bug_under_mark_compact(project, pine, run):
    words = ("--device=lab:art14-arm64", "--victim=static", "--stage=call", "--json")

    windows = project.arthook("sweep", pine, *words).json["windows"]

    [window] = [each for each in windows if each["method"] == "Pine.callBackupMethod"]
    assert "GetDescriptor" in window["signature"]
