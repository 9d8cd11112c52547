"""A report replaces only an earlier report, and says why a run never began."""

import json

import pytest

import pytest_arthook
from tests.support.archives import hollow_aar

KNOWN = '{"version": 2, "findings": []}'


@pytest.mark.parametrize(
    ("words", "precious"),
    [
        ("bisect --html v1.aar v2.aar v3.aar", "v1.aar"),
        ("check gone.aar --junit known.json", "known.json"),
        ("check gone.aar --html index.html", "index.html"),
        ("check gone.aar --junit pom.xml", "pom.xml"),
        ("check gone.aar --plugin empty.py --html empty.py", "empty.py"),
        ("scoreboard run.json --html run.json", "run.json"),
        ("doctor --device nobody --bundle v1.aar", "v1.aar"),
        ("lab export lab v1.aar", "v1.aar"),
        ("pytest --build gone.aar --arthook-json known.json", "known.json"),
        ("pytest --build gone.aar --junitxml pom.xml", "pom.xml"),
    ],
)
def test_another_file_is_never_replaced(project, words, precious):
    hollow_aar(project.path / "v1.aar")
    score = {"build": "a", "build_hash": "", "device": "lab", "name": "soak", "outcome": "passed"}
    score |= {"grade": "passed", "detail": "", "evidence": {}, "findings": []}
    project.write("run.json", json.dumps({"version": 1, "scenarios": [score]}))
    project.write("known.json", KNOWN)
    project.write("index.html", "<!doctype html><title>Our site</title>")
    project.write("pom.xml", '<?xml version="1.0"?><project/>')
    project.write("empty.py", "")
    before = (project.path / precious).read_bytes()

    first, *rest = words.split()
    run = project.pytest(*rest) if first == "pytest" else project.arthook(first, *rest)

    assert (project.path / precious).read_bytes() == before
    assert run.refused(precious, "so it is not replaced"), run


@pytest.mark.parametrize(
    ("keywords", "said"),
    [
        ({"known": "a", "update_known": True, "junit": "./a"}, "is an input of this run"),
        ({"junit": "a", "html": "./a"}, "is another report of this run"),
    ],
)
def test_one_new_file_for_two_uses(tmp_path, monkeypatch, keywords, said):
    monkeypatch.chdir(tmp_path)

    with pytest.raises(pytest_arthook.ArthookError, match=said):
        pytest_arthook.check("gone.aar", **keywords)


@pytest.mark.usefixtures("peer")
def test_earlier_reports_and_empty_files_are_replaced_with_why_the_run_was_refused(project):
    names = ("all.xml", "each.xml", "page.html", "all.json")
    options = ("--junitxml", "--arthook-junit", "--arthook-html", "--arthook-json")
    reports = [f"{x}={project.write(name, '')}" for x, name in zip(options, names, strict=True)]

    for refused, cause in (("--device=pixel99", "pixel99"), ("--build=gone.aar", "no file gone")):
        run = project.pytest(refused, *reports)

        assert run.status == 4, run
        for text in ((project.path / name).read_text() for name in names):
            assert (cause in text, "still running" in text) == (True, False), text[-600:]


def test_a_refused_report_leaves_no_other_green(project):
    junit = project.write("report.xml", "<testsuites/>")
    project.write("notes.txt", "mine")

    project.arthook("check", "gone.aar", "--junit=report.xml", "--html=notes.txt")

    assert "notes.txt is no HTML report" in junit.read_text()


def test_a_bundle_replaces_an_earlier_one(project):
    runs = [project.arthook("doctor", "--device=nobody") for _ in range(2)]

    assert ["saved arthook-doctor.zip" in each.stdout for each in runs] == [True, True]
