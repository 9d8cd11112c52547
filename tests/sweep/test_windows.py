import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_arthook.results.armings import Arming, Effect, Probed, Step
from pytest_arthook.sweep.sporadic import without_passing_paths
from pytest_arthook.sweep.windows import find_windows
from tests.support.made_up import native_site, path_of, seeded, site


def ids(path):
    return [[site.id for site in window.sites] for window in find_windows(path)]


@seeded
@given(st.text(".r?bAB", max_size=12))
def test_a_window_is_a_run_of_one_fault_that_no_safe_site_splits(picture):
    runs = re.finditer(r"([AB])([?b]*\1)*", picture)

    assert ids(path_of(picture)) == [
        [at for at in range(*run.span()) if picture[at] not in "?b"] for run in runs
    ]


def test_a_window_has_one_victim_and_one_stage():
    path = path_of("A") + path_of("A", step=Step.REMOVE) + path_of("A", "instance", Step.REMOVE)

    assert len(find_windows(path)) == 3


def test_a_window_of_the_first_call_is_not_split_by_the_later_ones():
    pairs = zip(path_of("..."), path_of("AA.", step=Step.FIRST_CALL), strict=True)

    assert ids([each for pair in pairs for each in pair]) == [[0, 1]]


@pytest.mark.parametrize(
    ("where", "second_hit", "is_a_gap"),
    [
        (native_site(1), Effect.MOVED, False),
        (native_site(1), Effect.NOT_REACHED, True),
        (site(1), Effect.MOVED, True),
    ],
)
def test_a_last_hit_that_does_not_come_again(where, second_hit, is_a_gap):
    effects = {1: Effect.MOVED, 2: second_hit, 64: Effect.NOT_REACHED}
    path = [Probed(Arming("static", Step.CALL, where, hit), x) for hit, x in effects.items()]

    assert (path[-1] in without_passing_paths(path)) == is_a_gap
