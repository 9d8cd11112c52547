"""ART 14's mark-compact collector, under which a naive test passes a broken build."""

from contextlib import closing

import pytest

from pytest_arthook.rig.hooks import load_hooks
from pytest_arthook.rig.plan import make_plan
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.settings import Settings
from pytest_arthook.stress.hammer import Load, run_load
from pytest_arthook.stress.outcome import Outcome
from tests.support.project import EMPTY_STRESS_TEST

pytestmark = pytest.mark.art14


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


@pytest.mark.parametrize("run", range(5))
def test_without_ballast_the_repro_is_never_green(project, run):
    project.write("test_it.py", EMPTY_STRESS_TEST.replace("stress", "stress(ballast=False)"))

    ended = project.pytest("--device=lab:art14", "--build=sample:repro")

    assert ended.outcomes["test_hook[lab:art14-repro]"] in ("crashed", "hung", "inconclusive")


@pytest.mark.parametrize("run", range(20))
def test_with_no_hook_the_lab_is_sound_and_the_class_keeps_moving(run):
    settings, hooks = Settings(devices=("lab:art14",)), load_hooks()
    plan = make_plan(settings, hooks)

    with closing(Rig(settings, hooks, plan)) as rig:
        ended = run_load(rig.target(plan.slots[0], None), Load(calls=200_000, threads=4))

    assert ended.ending.outcome is Outcome.PASSED, ended.ending
    assert ended.evidence["checksum"] == 620002257824
    assert ended.evidence["class_moves"] >= 0.8 * ended.evidence["gc_count"] > 0
