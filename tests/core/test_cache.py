import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_arthook.core.cache import cached, require_undamaged
from pytest_arthook.core.errors import ToolError


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ARTHOOK_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize(("resume", "left"), [(False, ["second"]), (True, ["first", "second"])])
def test_an_interrupted_entry_is_never_taken_for_whole(resume, left):
    def interrupted(out):
        (out / "first").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("kind", "key", interrupted, resume=resume)
    entry = cached("kind", "key", lambda out: (out / "second").touch(), resume=resume)

    assert sorted(path.name for path in entry.iterdir()) == left


def test_runs_at_once_make_an_entry_once():
    made = []

    def make(out):
        made.append(out)
        time.sleep(0.1)

    with ThreadPoolExecutor() as pool:
        entries = set(pool.map(lambda _: cached("kind", "key", make), range(4)))

    assert (len(made), len(entries)) == (1, 1)


def test_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "cache").touch()

    with pytest.raises(ToolError, match="Set ARTHOOK_CACHE"):
        cached("kind", "key", print)


def fill(out):
    (out / "inner").mkdir()
    (out / "inner/file").write_text("whole")
    (out / "link").symlink_to("inner/file")


DAMAGES = {
    "cut short": lambda entry: (entry / "inner/file").write_text("wh"),
    "been changed": lambda entry: (entry / "inner/file").write_text("WHOLE"),
    "link is missing": lambda entry: (entry / "link").unlink(),
    "outdated": lambda entry: entry.with_suffix(".files").unlink(),
}


@pytest.mark.parametrize("said", DAMAGES)
def test_damage_is_reported_and_then_mended(said, capsys):
    entry = cached("kind", "key", fill)
    os.utime(entry / "inner/file", (0, 0))
    require_undamaged()

    DAMAGES[said](entry)

    with pytest.raises(ToolError, match=said):
        require_undamaged()
    assert (cached("kind", "key", fill) / "link").read_text() == "whole"
    assert said in capsys.readouterr().err
