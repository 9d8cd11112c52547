"""One declaration gives an option to pytest, the commands and the API."""

from pathlib import Path

import pytest
import typer

from pytest_arthook import ArthookError, check
from pytest_arthook.cli import check as check_command
from pytest_arthook.core.options import DECLARED, REPORTS, Group, Options, completed, replay_words
from pytest_arthook.plugin.settings import options_of
from pytest_arthook.reports.files import ReportFile
from pytest_arthook.results.record import unfinished_record

EXAMPLES = {str: "app", Path: "a b", float: 7.5, int: 3, bool: True}


def words_for(declared, prefix):
    flag = f"--{prefix}{declared.option.flag}"
    return [flag] if declared.kind is bool else [f"{flag}={EXAMPLES[declared.kind]}"]


@pytest.mark.parametrize("name", Options.__annotations__)
def test_it_means_the_same_whichever_way_it_is_given(pytester, name):
    declared, app = DECLARED[name], typer.Typer()
    app.command()(check_command.command)
    parse = typer.main.get_command(app).make_context
    expected = completed({name: EXAMPLES[declared.kind]}, pytester.path)

    assert expected[name] != completed({}, pytester.path)[name]
    for prefix in ("", "arthook-") if declared.option.in_pytest else ("",):
        given = parse("check", ["a.aar", *words_for(declared, prefix)]).params
        assert completed(given, pytester.path) == expected
    if declared.option.in_pytest:
        assert options_of(pytester.parseconfig(*words_for(declared, "arthook-"))) == expected


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"mode": "root"}, "--mode must be one of shell, app, debuggable-app, not root"),
        ({"stall": 0.5}, "--stall must be from 1 to 86400 seconds, not 0.5"),
        ({"lease_wait": float("inf")}, "--lease-wait must be a number of seconds, not inf"),
        ({"reconnect": -1}, "--reconnect must be a number of seconds, not -1"),
        ({"jobs": 0}, "--jobs must be from 1 to"),
    ],
)
def test_a_value_out_of_bounds(given, said):
    with pytest.raises(ArthookError, match=said):
        check("sample:rooted", **given)


def test_a_replay_has_what_changes_a_result_and_is_not_the_default():
    given = {"plugins": ["/a", "/b"], "mode": " App", "stall": 7, "trust_hammer": True, "jobs": 2}

    assert replay_words(completed({}), Group) == []
    assert " ".join(replay_words(completed(given), Group)) == (
        "--plugin /a --plugin /b --mode app --stall 7 --trust-hammer"
    )
    assert replay_words(completed(given), [Group.DEVICE]) == ["--mode", "app"]


@pytest.mark.parametrize("name", REPORTS)
def test_each_report_knows_its_own_files_and_no_other_reports(name):
    formats = {each: ReportFile(each, Path()).format for each in REPORTS}
    written = formats[name].render([unfinished_record("a reason")])

    assert "a reason" in written
    assert [each for each in REPORTS if formats[each].HEAD.search(written.encode())] == [name]
