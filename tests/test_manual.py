"""Holds the manual's anchors and its lists of names to the product."""

import inspect
import re
from importlib import import_module

import pytest

import pytest_arthook
from pytest_arthook.cli.main import COMMANDS
from pytest_arthook.core.options import DECLARED, Options
from tests.support.project import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
FUNCTIONS = ("check", "run_tests", "sweep", "compare", "bisect", "hammer", "symbols", "triage")


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def row(page, start):
    [found] = [x for x in prose(ROOT / page).splitlines() if x.startswith(f"| `{start}")]
    return [re.findall(r"`([^`]+)`", cell) for cell in found.split("|")[1:]]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_anchor_is_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)\)", prose(page)):
        assert anchor in anchors(page.parent / file if file else page), f"{file}#{anchor}"


def test_the_reference_has_every_option_of_pytest():
    flags = {each.option.flag for each in DECLARED.values() if each.option.in_pytest}

    assert flags <= set(re.findall(r"`--arthook-([a-z-]+)", prose(ROOT / "docs/reference.md")))


@pytest.mark.parametrize("name", ["verbose", "jobs", "update_known", "site", "hold"])
def test_the_reference_says_which_commands_take_an_option(name):
    commands = {x: import_module(f"pytest_arthook.cli.{x}").command for x in COMMANDS}
    taking = {x for x, each in commands.items() if name in inspect.signature(each).parameters}

    assert set(row("docs/reference.md", f"--{name.replace('_', '-')}")[1]) == taking


@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_api_page_has_every_keyword(function):
    parameters = inspect.signature(getattr(pytest_arthook, function)).parameters.values()
    keywords = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}

    assert set(row("docs/api.md", f"{function}(")[1]) == keywords


def test_the_api_page_has_the_keywords_that_all_take():
    named = re.findall(r"`(\w+)`", prose(ROOT / "docs/api.md"))

    assert set(Options.__annotations__) <= set(named)
