import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_arthook.core.cache import cached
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
