"""`arthook sweep`, and the adapters that are chosen by the shape of an API."""

import pytest

from pytest_arthook.agent.victims import victim_names
from pytest_arthook.rig.registry import load_registry
from tests.support.frameworks import framework

IN_JAVA = ("--device=lab", "--victim=static", "--skip=libsample", "--json")


@pytest.mark.slow
def test_the_repros_window_is_the_same_for_each_victim(project):
    run = project.arthook(
        "sweep", "sample:repro", "--device=lab", "--stage=call", "--json", "--html=page.html"
    )

    assert run.status == 1
    assert [each["victim"] for each in run.json["windows"]] == victim_names(load_registry())
    _, site = run.json["windows"][0]["sites"]
    assert (site["class"], site["method"]) == ("arthook.sample.Backup", "call")
    assert (site["line"], site["kind"]) == (22, "call")
    assert "Windows along the call path" in (project.path / "page.html").read_text()


def test_allocations_and_loops_are_sites_and_adjacent_ones_are_one_window(project):
    wide = """
        long[] scratch = new long[2];
        Object[][] grid = new Object[2][2];
        Object lock = new Object();
        for (int i = 0; i < 3; i++) scratch[0]++;
        return method.invoke"""
    aar = framework("repro", Backup={"return method.invoke": wide})

    found = project.arthook("sweep", aar, *IN_JAVA).json

    [window] = found["windows"]
    kinds = [site["kind"] for site in window["sites"]]
    assert kinds == ["array", "array", "new", "call", "loop", "call"]
    assert [(each["type"], each["variable"]) for each in found["allocations"]] == [
        ("long[]", "scratch"),
        ("java.lang.Object[][]", "grid"),
        ("java.lang.Object", "lock"),
    ]
    assert found["processes"] <= len(kinds) + 8


def test_a_window_while_installing(project):
    unguarded = {"Guard.COPYING.hold();": "", "Guard.COPYING.release();": ""}
    stale = "Art.moveOutOfHeap(slot); Art.copy(target, slot); slot.getParameterCount();"
    aar = framework("repro", Hooked=unguarded, Backup={"Art.copy(target, slot);": stale})

    found = project.arthook("sweep", aar, *IN_JAVA).json

    assert [each["stage"] for each in found["windows"]] == ["install", "call"]


def test_a_site_that_is_never_reached_again_is_no_window_and_no_pass(project):
    once = 'if (new java.io.File("/data/local/tmp/once").mkdir()) Thread.yield(); method = slot;'
    aar = framework("rooted", Backup={"method = slot;": once})

    run = project.arthook("sweep", aar, *IN_JAVA)

    assert (run.status, run.json["windows"]) == (2, [])
    assert "not probed" in run.json["results"][0]["doubts"][0]


@pytest.mark.parametrize(
    ("overlay", "adapter"),
    [("pine_fork", "pine"), pytest.param("xposed_fork", "xposed", marks=pytest.mark.slow)],
)
def test_a_fork_under_other_names(project, overlay, adapter):
    repro, fixed = (framework(name, overlay) for name in ("repro", "rooted"))

    run = project.arthook("compare", repro, fixed, *IN_JAVA)

    assert run.json["verdict"] == "fixed", run
    assert f"{adapter} adapter" in run.stderr


def test_options_reach_the_adapter_and_show_in_the_id(project):
    project.write(
        "test_it.py",
        """
        def test_mode(stress, logcat):
            assert logcat.find("hook mode 2", tag="Fir")
        """,
    )
    aar = framework("rooted", "pine_fork")

    builds = (f"--build=fir={aar}[mode={mode}]" for mode in ("replacement", "sideways"))
    run = project.pytest("--device=lab", *builds)

    assert run.outcomes == {
        "test_mode[lab-fir+mode=replacement]": "passed",
        "test_mode[lab-fir+mode=sideways]": "failed-to-start",
    }
