"""ART 14's mark-compact collector, under which a naive test passes a broken build."""

import pytest

from pytest_arthook.api.session import open_target
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.scenarios.hammer import Load, run_load
from tests.lab.programs import WITH_A_COMPILER
from tests.support.frameworks import framework
from tests.support.project import EMPTY_STRESS_TEST

pytestmark = pytest.mark.art14


def runs(count):
    return [0, *(pytest.param(run, marks=pytest.mark.slow) for run in range(1, count))]


def test_the_founding_stack_and_the_window_inside_the_original(project):
    found = project.arthook(
        "sweep", "sample:repro", "--device=lab:art14", "--victim=static", "--json"
    )

    [result] = found.json["results"]
    before, inside = result["findings"]
    assert result["collector"] == "concurrent mark compact"
    for words in ("SIGSEGV", "GetDescriptor", "InitializeClass", "InvokeMethod"):
        assert words in before["text"]
    assert inside["method"] == "Victim.original"
    assert inside["diagnosis"] == "stale-class-in-running-original"


@pytest.mark.parametrize("run", runs(5))
def test_without_ballast_the_repro_is_never_green(project, run):
    project.write("test_it.py", EMPTY_STRESS_TEST.replace("stress", "stress(ballast=False)"))

    ended = project.pytest("--device=lab:art14", "--build=sample:repro")

    assert ended.outcomes["test_hook[lab:art14-repro]"] in ("crashed", "hung", "inconclusive")


@pytest.mark.parametrize("lab_name", WITH_A_COMPILER)
@pytest.mark.parametrize("run", runs(7))
def test_with_no_hook_the_lab_is_sound_and_the_class_keeps_moving(lab_name, run):
    with open_target(lab_name) as target:
        ended = run_load(target, Load(calls=200_000, threads=4))

    assert ended.ending.outcome is Outcome.PASSED, ended.ending
    assert ended.evidence["checksum"] == 620002257824
    # The copying collector's share has been as low as 10 of 14 on a busy host.
    least_share = 0.4 if lab_name.endswith("-cc") else 0.8
    assert ended.evidence["class_moves"] >= least_share * ended.evidence["gc_count"] > 0


def test_a_victim_that_is_hot_before_its_hook_is_not_lost_in_its_caller(project):
    creating = "hooked = new Hooked(target);"
    heating = "for (long end = System.nanoTime() + 60_000_000; System.nanoTime() < end; ) {}"
    slow = framework("rooted", Hooks={creating: f"{heating} {creating}"})

    run = project.arthook("check", slow, "--device=lab:art14", "--scenario=patch-race")

    assert run.status == 0, run
