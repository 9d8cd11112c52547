import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_arthook.results.armings import Effect
from pytest_arthook.sweep.search import Search, split
from pytest_arthook.sweep.windows import find_windows
from tests.support.made_up import path_of, seeded

PICTURES = st.text(".bAB", max_size=30)


def searched(picture, *, exhaustive=False):
    """The path that the search ends with, and how many processes died on the way."""
    truth = {each.arming: each for each in path_of(picture)}
    search, deaths = Search(list(truth), exhaustive=exhaustive), 0
    while pending := search.pending():
        for arming in pending:
            search.note(truth[arming])
            if truth[arming].effect is Effect.FAULT:
                deaths += 1
                break
    return search.path(), deaths


@seeded
@given(PICTURES)
def test_a_site_is_passed_over_only_between_two_faults_that_are_alike(picture):
    path, _ = searched(picture)

    marks = ["-" if x.effect is Effect.PASSED_OVER else picture[x.arming.site.id] for x in path]
    assert len(marks) == len(picture)
    assert Effect.NOT_RUN not in [each.effect for each in path]
    assert "-" not in re.sub(r"(?<=([AB]))[-b]+(?=\1)", "", "".join(marks))


@seeded
@given(PICTURES)
def test_exhaustive_arms_every_site(picture):
    assert searched(picture, exhaustive=True)[0] == path_of(picture)


@pytest.mark.parametrize("width", [1, 2, 3, 8, 9, 100, 1000])
@pytest.mark.parametrize("after", [0, 1, 50])
def test_a_window_costs_the_logarithm_of_its_width(width, after):
    path, deaths = searched("..." + "A" * width + "." * after)

    [window] = find_windows(path)
    assert [site.id for site in window.sites] == list(range(3, 3 + width))
    assert deaths <= math.ceil(math.log2(width)) + 1


def test_two_faults_side_by_side_are_told_apart():
    path, deaths = searched("A" * 40 + "B" * 60 + ".")

    assert ([len(each.sites) for each in find_windows(path)], deaths < 20) == ([40, 60], True)


def test_a_split_keeps_each_victims_stage_whole_and_the_order():
    paths = [path_of("." * 3), path_of("." * 2, "instance"), path_of("." * 9, "super")]
    first, second, third = ([each.arming for each in path] for path in paths)

    assert split(first + second + third, 5) == [first + second, third]
