"""What the manual tells users to run."""

import re
import shutil

import pytest

from tests.support.project import ROOT


@pytest.fixture
def extending(project):
    shutil.copytree(ROOT / "examples/extending", project.path, dirs_exist_ok=True)
    return project


def test_the_demo(project):
    run = project.start(ROOT / "scripts/demo").wait()

    assert run.status == 0, run
    assert re.search(r"(?s)SIGSEGV.*art::InvokeMethod.*1 failed.*1 passed", run.stdout)


def test_the_adapter_victim_and_main(extending):
    assert list(extending.pytest().outcomes.values()) == ["passed", "passed"]


def test_the_scenario(extending):
    run = extending.arthook("check", "sample:rooted", "--device=lab", "--scenario=hook-again")

    assert re.search("hook-again +lab +passed +hooks=2", run.stdout), run


def test_the_main_gets_its_words_as_they_are(extending):
    words = 'it\'s $(id) `id` "é" a=b,c'

    run = extending.arthook("run", "sample:rooted", "Report.java", words, "--device=lab")

    assert (run.status, run.stdout.splitlines()[0]) == (0, f"{words} 42")


def test_a_main_that_throws_is_a_finding(extending):
    run = extending.arthook("run", "sample:rooted", "Report.java", "--device=lab")

    assert run.status == 1
    assert "threw: java.lang.ArrayIndexOutOfBoundsException" in run.stdout


@pytest.mark.parametrize("page", ["README.md", "docs/first-test.md", "docs/phones.md"])
@pytest.mark.long
def test_the_tests_on_a_page(project, page):
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text())
    project.write("test_page.py", "\n\n".join(each for each in blocks if "(app" not in each))

    run = project.pytest("--device=lab", "--build=repro=sample:repro", "--build=fixed=sample:fixed")

    assert {each["status"] for each in run.results.values() if each["build"] != "repro"} == {
        "passed"
    }


@pytest.mark.slow
def test_the_script_on_the_page_of_the_api(project):
    [script] = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/api.md").read_text())

    run = project.start(project.python, project.write("script.py", script)).wait()

    assert (run.status, "Backup.call (Backup.java:22)" in run.stdout) == (0, True), run


@pytest.mark.no_lab
def test_every_link_between_pages_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
