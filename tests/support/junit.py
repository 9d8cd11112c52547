"""JUnit tests as a user would bring them."""

import shlex

from tests.support.project import ROOT

LAB = "--device=lab"
EXAMPLE = ROOT / "examples/junit"
JAVA = ROOT / "tests/users_code/java"
# The samples' native sites take most of a sweep's time.
IN_JAVA = "--skip=libsample"


def sources(name):
    return JAVA / f"{name}.java", JAVA / "Hooking.java"


def results(run):
    """By the test's name, less its outer class."""
    return {each["name"].rpartition("$")[2]: each for each in run.json["results"]}


def outcomes(run):
    return {name: each["outcome"] for name, each in results(run).items()}


def replayed(project, finding, *more):
    return project.arthook(*shlex.split(finding["replay"])[1:], *more)


def line_of(file, text):
    return next(at for at, line in enumerate(file.read_text().splitlines(), 1) if text in line)
