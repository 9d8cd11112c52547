import os

import pytest

from pytest_arthook.core import pruning
from pytest_arthook.core.cache import cached
from pytest_arthook.core.errors import UsageError


@pytest.fixture
def three(project, monkeypatch):
    """Entries of 1 MB each: one of today, and two from long ago."""
    project.env["ARTHOOK_CACHE"] = str(project.path / "cache")
    monkeypatch.setenv("ARTHOOK_CACHE", project.env["ARTHOOK_CACHE"])
    made = [cached("kind", key, lambda out: (out / "f").write_bytes(bytes(2**20))) for key in "abc"]
    for used_at, entry in enumerate(made[1:]):
        os.utime(entry.with_suffix(".files"), (used_at, used_at))
    return made


@pytest.mark.parametrize(
    ("limit", "kept"),
    [("3M", [True] * 3), ("2 MB", [True, False, True]), ("0", [True, False, False])],
)
def test_a_run_prunes_the_longest_unused_and_spares_todays(three, monkeypatch, limit, kept):
    monkeypatch.setenv("ARTHOOK_CACHE_LIMIT", limit)

    pruning.prune_daily()

    assert [each.exists() for each in three] == kept


def test_the_command_shows_and_prunes(project, three):
    assert project.arthook("cache", "--json").json["kinds"] == {"kind": 3 * 2**20}
    assert "removed 3 MB" in project.arthook("cache", "--prune", "--to=0").stdout
    assert not any(each.exists() for each in three)


@pytest.mark.parametrize("limit", ["20", "1.5", "1,5G", "G"])
def test_a_limit_that_is_no_size_prunes_nothing(three, monkeypatch, limit):
    monkeypatch.setenv("ARTHOOK_CACHE_LIMIT", limit)

    with pytest.raises(UsageError, match=f"ARTHOOK_CACHE_LIMIT: '{limit}' is no size"):
        pruning.prune_daily()
    assert all(each.exists() for each in three)


def test_the_command_takes_no_size_without_a_unit(project, three):
    assert project.arthook("cache", "--prune", "--to=2").refused("--to: '2' is no size")
    assert all(each.exists() for each in three)
