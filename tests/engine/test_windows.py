import re

from hypothesis import given
from hypothesis import strategies as st

from pytest_arthook.engine.windows import find_windows
from tests.support.made_up import path_of, seeded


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
    path = path_of("A") + path_of("A", step="remove") + path_of("A", "instance", "remove")

    assert len(find_windows(path)) == 3


def test_a_window_of_the_first_call_is_not_split_by_the_later_ones():
    pairs = zip(path_of("..."), path_of("AA.", step="first-call"), strict=True)

    assert ids([each for pair in pairs for each in pair]) == [[0, 1]]
