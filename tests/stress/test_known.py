import json

import pytest

from pytest_arthook.core.errors import UsageError
from pytest_arthook.results.known import Key, change_in, read_known, update_known

OLD = {"scenario": "moving-gc", "signature": "SIGSEGV in é", "method": "A.b"}
FILE = {"version": 1, "findings": [{**OLD, "why": "being fixed"}]}


def result(*findings, name="moving-gc", doubts=()):
    return {"name": name, "findings": findings, "doubts": doubts, "outcome": "crashed"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_however_it_is_saved(tmp_path, encoding):
    text = json.dumps(FILE, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    (tmp_path / "known.json").write_bytes(text.encode(encoding))

    assert read_known(tmp_path / "known.json") == {Key(**OLD)}


def test_an_entry_pasted_with_other_spaces_matches_and_can_vanish(tmp_path):
    path = tmp_path / "known.json"
    path.write_text(json.dumps({**FILE, "findings": [{**OLD, "signature": "SIGSEGV\xa0in é "}]}))
    assert read_known(path) == {Key(**OLD)}

    update_known(path, [result()])

    assert read_known(path) == set()


def test_a_build_that_does_not_start_is_never_made_known(tmp_path):
    update_known(tmp_path / "known.json", [result({**OLD, "signature": "failed-to-start"}, OLD)])

    assert read_known(tmp_path / "known.json") == {Key(**OLD)}


def test_nothing_vanishes_from_a_run_that_was_unsure():
    assert change_in(result(), [Key(**OLD)]).vanished == [Key(**OLD)]
    assert not change_in(result(doubts=["the time ran out"]), [Key(**OLD)])
    assert not change_in(result(OLD), [Key(**OLD)])


def test_an_update_keeps_remarks_and_other_scenarios(tmp_path):
    path = tmp_path / "known.json"
    path.write_text(json.dumps(FILE))

    update_known(path, [result({"signature": "hung", "method": "m"}, name="deadlock")])

    new = {"scenario": "deadlock", "signature": "hung", "method": "m"}
    assert json.loads(path.read_text())["findings"] == [*FILE["findings"], new]


@pytest.mark.parametrize(
    ("text", "said"),
    [("<<<<<<< HEAD", "cannot read"), ("[]", "must hold"), ('{"version": 2}', "upgrade")],
)
def test_a_bad_file_is_refused_and_kept(tmp_path, text, said):
    path = tmp_path / "known.json"
    path.write_text(text)

    with pytest.raises(UsageError, match=said):
        update_known(path, [result(OLD)])
    assert path.read_text() == text
