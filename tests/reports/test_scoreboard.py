"""`arthook scoreboard`."""

import json
import math

import pytest

from pytest_arthook.api.scores import read_scoreboard

HOSTILE = "<script>|[a](b)\n# *x*"


def record(build, name, outcome="passed", skipped=0):
    is_fault = outcome not in ("passed", "skipped")
    return {
        "build": build,
        "build_hash": "abc",
        "device": "lab",
        "name": name,
        "outcome": outcome,
        "grade": "finding" if is_fault else outcome,
        "detail": "",
        "evidence": {"cases_skipped": skipped},
        "findings": [{"method": build, "summary": "it broke"}] if is_fault else [],
    }


def scoreboard(project, *runs):
    files = [project.write(f"{n}.json", json.dumps({"scenarios": x})) for n, x in enumerate(runs)]
    run = project.arthook("scoreboard", *files, "--html=page.html")
    assert run.status == 0, run
    return run.stdout, (project.path / "page.html").read_text()


@pytest.mark.lab
def test_it_reads_what_check_prints(project):
    checked = project.arthook(
        "check", "sample:rooted", "--device=lab", "--scenario=packaging", "--json"
    )

    text, _ = scoreboard(project, checked.json["scenarios"])

    assert "| Scenario | rooted on lab |\n| --- | --- |\n| packaging | passed |" in text
    assert checked.json["scenarios"][0]["build_hash"] in text


def test_nothing_looks_greener_than_it_was(project):
    first = [record("a", "soak", "leaked"), record("a", "shapes", skipped=2)]

    text, page = scoreboard(project, first, [record("b", "soak")], [record("a", "soak")])

    assert "| soak | **leaked** | passed |\n| shapes | passed, 2 skipped | not run |" in text
    assert "- soak: a: it broke" in text
    assert ('<td class="finding">leaked</td>' in page, page.count("not run")) == (True, 1)


def test_a_fault_in_no_window_names_its_scenario_once(project):
    result = record("a", "soak", "leaked")
    result["findings"][0]["method"] = "soak"

    assert "- soak: it broke" in scoreboard(project, [result])[0]


def test_a_fault_that_several_victims_meet_is_listed_once(project):
    result = record("a", "moving-gc", "crashed")
    result["findings"] *= 9

    text, page = scoreboard(project, [result])

    assert (text.count("it broke"), page.count("it broke")) == (1, 1)


@pytest.mark.parametrize(
    ("test", "outcome", "cell"),
    [
        ("sweep[lab-a]", "passed", "narrowed"),
        ("hammer[lab-a]", "passed", "narrowed"),
        ("test_mine.py::test_scenario[lab-a]", "passed", "narrowed"),
        ("sweep[lab-a]", "crashed", "**crashed**"),
        ("suite/test_conformance.py::test_scenario[moving-gc-lab-a]", "passed", "passed"),
    ],
)
def test_only_a_whole_scenario_can_pass(tmp_path, test, outcome, cell):
    part, whole = tmp_path / "part.json", tmp_path / "whole.json"
    part.write_text(json.dumps({"results": [{**record("a", "moving-gc", outcome), "test": test}]}))
    whole.write_text(json.dumps({"scenarios": [record("a", "moving-gc")]}))

    assert f"| moving-gc | {cell} |" in read_scoreboard([part]).markdown()
    with_whole = cell.replace("narrowed", "passed")
    assert f"| moving-gc | {with_whole} |" in read_scoreboard([part, whole]).markdown()


def test_two_builds_with_one_name_have_two_titles(project):
    other = {**record("core", "soak", "leaked"), "build_hash": "def"}

    text, page = scoreboard(project, [record("core", "soak")], [other])

    assert text.startswith("| Scenario | core (abc) on lab | core (def) on lab |")
    assert (page.count("core (abc)"), page.count("core (def)")) == (2, 2)


def test_names_stay_text(project):
    text, page = scoreboard(project, [record(HOSTILE, "soak", "leaked")])

    assert text.startswith(r"| Scenario | \<script\>\|\[a\](b) \# \*x\* on lab |")
    assert ("<script>" in page, page.count("&lt;script&gt;")) == (False, 3)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (None, "cannot read"),
        ("[", "is not what"),
        ('{"scenarios": [{}]}', "is not what"),
        (json.dumps({"scenarios": [record("a", "soak", skipped=math.inf)]}), "is not what"),
        (json.dumps({"scenarios": [record("a", "soak"), record(None, "unfinished")]}), "no answer"),
        ('{"error": "no such device"}', "no answer: no such device"),
    ],
)
def test_a_bad_file(project, content, said):
    if content:
        project.write("run.json", content)

    assert project.arthook("scoreboard", "run.json").refused(said)
