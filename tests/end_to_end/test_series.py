"""`compare --scenario` and `bisect`."""

import shutil

import pytest

from tests.support.frameworks import framework

LAB = "--device=lab"


@pytest.mark.parametrize(
    ("old", "new", "status", "said"),
    [("fixed", "rooted", 0, "in 3 of 3 runs"), ("rooted", "fixed", 1, "new in the fixed build")],
)
def test_compare_by_several_scenarios(project, old, new, status, said):
    words = ("--scenario=gc-starvation", "--scenario=packaging", "--json")

    run = project.arthook("compare", f"sample:{old}", f"sample:{new}", LAB, *words)

    rulings = {each["scenario"]: each for each in run.json["windows"]}
    assert (run.status, said in rulings["gc-starvation"]["reason"]) == (status, True), run
    assert rulings["packaging"]["verdict"] == "not-reproduced"


def test_with_nothing_to_fix_in_any_scenario_there_is_no_answer(project):
    words = ("--scenario=stack-traces", "--scenario=packaging", "--json")

    run = project.arthook("compare", "sample:rooted", "sample:fixed", LAB, *words)

    assert (run.status, run.json["verdict"]) == (2, "not-reproduced")


@pytest.mark.slow
def test_with_all_the_fixed_sample_closes_its_window_and_starves_the_heap(project):
    run = project.arthook(
        "compare", "sample:repro", "sample:fixed", LAB, "--scenario=all", "--json"
    )

    verdicts = {each["scenario"]: each["verdict"] for each in run.json["devices"]}
    assert (verdicts["moving-gc"], verdicts["gc-starvation"]) == ("fixed", "not-fixed")


@pytest.mark.parametrize(
    ("series", "status", "suspects"),
    [("repro gone repro rooted rooted", 0, []), ("repro repro gone rooted", 2, ["v2"])],
)
def test_bisect_steps_round_a_build_with_no_answer(project, series, status, suspects):
    names = []
    for number, sample in enumerate(series.split()):
        names.append(f"v{number}.aar")
        if sample == "gone":
            project.write(names[-1], "<html>404</html>")
        else:
            shutil.copy(framework(sample), project.path / names[-1])

    run = project.arthook("bisect", *names, LAB, "--scenario=stack-traces", "--json")

    assert (run.status, run.json["changed_in"], run.json["suspects"]) == (status, "v3", suspects)
    assert run.json["vanished"] == ["stack-traces: stack-traces"]


def test_the_results_do_not_depend_on_how_many_labs_share_them(project):
    def outcomes(jobs):
        words = ("--scenario=stack-traces", "--scenario=gc-starvation", "--scenario=packaging")
        run = project.arthook("check", "sample:fixed", LAB, *words, f"--jobs={jobs}", "--json")
        return [(each["test"], each["device"], each["outcome"]) for each in run.json["scenarios"]]

    assert outcomes(1) == outcomes(3)
