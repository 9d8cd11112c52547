import json
import math

import pytest

from pytest_arthook import Finding, Outcome, Result
from pytest_arthook.core.errors import UsageError
from pytest_arthook.results.known import Key, keys_of
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.result import scenario_of
from pytest_arthook.results.rivals import RIVALS
from pytest_arthook.rig.known_file import read_known, require_names, update_known
from tests.support.archives import hollow_aar
from tests.support.made_up import path_of, swept

OLD = {"scenario": "moving-gc", "signature": "SIGSEGV in é", "method": "A.b"}
FILE = {"version": 1, "findings": [{**OLD, "why": "being fixed"}]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "known.json"


def ended(outcome, name="deadlock"):
    return Result(name, [Finding(Ending(outcome), "m", "")])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_however_it_is_saved(path, encoding):
    text = json.dumps(FILE, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    path.write_bytes(text.encode(encoding))

    assert read_known(path) == {Key(**OLD)}


@pytest.mark.parametrize("version", [2, "2", 2.0])
def test_the_version_however_it_is_typed(path, version):
    path.write_text(json.dumps({**FILE, "version": version}))

    assert read_known(path) == {Key(**OLD)}


def test_an_entry_pasted_with_other_spaces_matches_and_can_vanish(path):
    path.write_text(json.dumps({**FILE, "findings": [{**OLD, "signature": "SIGSEGV\xa0in é "}]}))
    assert read_known(path) == {Key(**OLD)}

    update_known(path, [swept()])

    assert read_known(path) == set()


def test_a_build_that_does_not_start_is_never_made_known(path):
    update_known(path, [ended(Outcome.FAILED_TO_START), ended(Outcome.HUNG)])

    assert read_known(path) == {Key("deadlock", "hung", "m")}


def test_an_update_keeps_remarks_and_other_scenarios(path):
    path.write_text(json.dumps({**FILE, "owner": "us"}))

    update_known(path, [ended(Outcome.HUNG)])

    new = {"scenario": "deadlock", "signature": "hung", "method": "m"}
    stored = json.loads(path.read_text())
    assert (stored["findings"], stored["owner"]) == ([*FILE["findings"], new], "us")


@pytest.mark.parametrize("victims", [("static", "instance"), ("static",)])
def test_a_whole_run_narrows_an_entry_of_format_1_and_keeps_its_remarks(path, victims):
    wide = {"scenario": "moving-gc", "signature": "A", "method": "Backup.call"}
    path.write_text(json.dumps({"version": 1, "findings": [{**wide, "window": "since 0.2"}]}))
    result = swept(path_of("A.A"), victims=victims)

    update_known(path, [result])

    stored = json.loads(path.read_text())
    assert read_known(path) == (set(keys_of(result)) if len(victims) == 2 else {Key(**wide)})
    assert {each["remark on window"] for each in stored["findings"]} == {"since 0.2"}


def test_a_finding_that_one_device_still_has_stays(path):
    update_known(path, [swept(path_of("A"))])

    update_known(path, [swept(path_of(".")), swept(path_of("A"))])

    assert len(read_known(path)) == 1


def test_an_update_writes_through_a_link(path):
    path.with_name("real.json").write_text(json.dumps(FILE))
    path.symlink_to("real.json")

    update_known(path, [swept()])

    assert (path.is_symlink(), read_known(path.resolve())) == (True, set())


def test_a_scenario_like_none_of_ours_is_only_remarked_on(path, capsys):
    require_names(path, {Key("of-a-plugin", "", "")}, ["moving-gc"], [])

    assert "'of-a-plugin', which no plugin of this run adds" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("<<<<<<< HEAD", "cannot read"),
        ("[]", "must hold"),
        ('{"version": 3}', "upgrade"),
        (json.dumps({"version": 2, "findings": [{**OLD, "window": "call"}]}), "must hold"),
    ],
)
def test_a_bad_file_is_refused_and_kept(path, text, said):
    path.write_text(text)

    with pytest.raises(UsageError, match=said):
        update_known(path, [swept()])
    assert path.read_text() == text


def with_window(path, scenario="moving-gc", **changes):
    window = {"victim": "static", "stage": "call", **changes}
    entry = {**OLD, "scenario": scenario, "window": window}
    path.write_text(json.dumps({"version": 2, "findings": [entry]}))
    return path


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"stage": "Call"}, "the stage 'Call', which does not exist; there are: install"),
        ({"rival": "GC"}, "the rival 'GC', which does not exist; there are: gc"),
        ({"rival": "call"}, "that rival belongs to 'interleavings'"),
        ({"scenario": "interleavings", "Rival": "call"}, "that rival belongs to 'moving-gc'"),
        ({"scenario": "soak"}, "that rival belongs to 'moving-gc'"),
        ({"scenario": "interleavings", "rival": "unhook", "stage": "install"}, "only at: call"),
        ({"nth": 0}, "whole number from 1"),
        ({"nth": math.inf}, "whole number from 1"),
    ],
)
def test_a_window_that_no_run_can_find_is_refused(path, changes, said):
    with pytest.raises(UsageError, match=said):
        read_known(with_window(path, **changes))


@pytest.mark.parametrize("rival", RIVALS)
def test_every_window_that_a_run_can_find_is_taken(path, capsys, rival):
    for stage in rival.stages:
        scenario = scenario_of([rival])
        [key] = read_known(with_window(path, scenario, rival=rival.value, stage=stage.value, nth=2))
        require_names(path, [key], [scenario], ["static"])

        assert (key.window.rival, key.window.stage, key.window.nth) == (rival, stage, 2)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("victim", ["Static", "statik"])
def test_a_misspelt_victim_is_refused(project, victim):
    known = with_window(project.path / "known.json", victim=victim)
    words = (hollow_aar(project.path / "a.aar"), "--device=lab", "--scenario=packaging")

    run = project.arthook("check", *words, f"--known={known}")

    assert run.refused(f"the victim '{victim}', which does not exist; is it 'static'?"), run
