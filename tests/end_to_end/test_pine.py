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


def test_the_sweep_tells_its_two_windows_apart(project, pine):
    found = project.arthook("sweep", pine, "--device=lab:arm64", "--json").json

    assert [(each["victim"], each["method"]) for each in found["windows"]] == [
        ("static", "Pine.callBackupMethod"),
        ("instance", "Arm64Entry.intBridge"),
        ("instance", "Pine.callBackupMethod"),
    ]
    assert "libpine.so" in found["windows"][1]["signature"]
    assert found["results"][0]["findings"][1]["diagnosis"] == "stale-raw-reference"
    assert found["processes"] <= sum(len(each["sites"]) for each in found["windows"]) + 4


@pytest.mark.parametrize(("guard", "verdict"), [("fixed", "fixed"), ("inert", "not-fixed")])
def test_with_a_guard(project, pine, guard, verdict):
    patched = guarded(pine, guard, project.path)

    words = ("--device=lab:arm64", "--victim=static", "--window=callBackupMethod", "--json")
    run = project.arthook("compare", pine, patched, *words)

    assert run.json["verdict"] == verdict, run


def test_through_the_xposed_api(project, pine, pine_xposed):
    words = ("--device=lab:arm64", "--victim=static", "--json")

    run = project.arthook("sweep", f"{pine},{pine_xposed}", *words)

    assert "xposed adapter" in run.stderr
    assert [each["method"] for each in run.json["windows"]] == ["Pine.callBackupMethod"]


@pytest.mark.slow
def test_it_skips_only_hot_calls(project, pine):
    scenarios = project.arthook("check", pine, "--device=lab:arm64", "--json").json["scenarios"]

    assert [each["name"] for each in scenarios if each["outcome"] == "skipped"] == ["hot-calls"]
    assert not any(each["doubts"] for each in scenarios)


@pytest.mark.art14
@pytest.mark.slow
@pytest.mark.parametrize("run", range(20))
def test_the_founding_bug_under_mark_compact(project, pine, run):
    words = ("--device=lab:art14-arm64", "--victim=static", "--json")

    windows = project.arthook("sweep", pine, *words).json["windows"]

    [window] = [each for each in windows if each["method"] == "Pine.callBackupMethod"]
    assert "GetDescriptor" in window["signature"]
