from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pytest_arthook import Verdict
from pytest_arthook.comparison import confidence
from pytest_arthook.comparison.rulings import rule_on_windows
from pytest_arthook.results.rivals import Action
from pytest_arthook.results.verdicts import worst
from tests.support.made_up import native_site, path_of, seeded, site, swept

PICTURES = st.text(".r?AB", min_size=5, max_size=5)


def verdict(repro, *fixed, only=None):
    return worst(each.verdict for each in rule_on_windows([], swept(repro), swept(*fixed), only))


@seeded
@given(PICTURES, PICTURES)
def test_fixed_needs_a_window_before_and_none_after(before, after):
    said = verdict(path_of(before), path_of(after))

    assert (said is Verdict.NOT_FIXED) == any(map(str.isupper, after))
    assert said is not Verdict.FIXED or any(map(str.isupper, before))


@seeded
@given(PICTURES, PICTURES)
def test_a_forks_names_ids_and_lines_change_no_verdict(before, after):
    forked = [site(90 + at, package="b.c", target=f"b.c.Own.m{at}") for at in range(5)]

    assert verdict(path_of(before), path_of(after, sites=forked)) is verdict(
        path_of(before), path_of(after)
    )


@pytest.mark.parametrize(
    ("fixed", "said"),
    [
        ([path_of("..r")], Verdict.FIXED),
        ([path_of("..?")], Verdict.INCONCLUSIVE),
        ([path_of("..")], Verdict.INCONCLUSIVE),
        ([path_of("...", "instance")], Verdict.INCONCLUSIVE),
        ([path_of("..r"), path_of("..A", step="first-call")], Verdict.NOT_FIXED),
    ],
)
def test_the_windows_last_site_must_be_proven_in_every_call(fixed, said):
    assert verdict(path_of(".AA"), *fixed) is said


@pytest.mark.parametrize(
    ("picture", "entered_from", "said"),
    [("...", 0, Verdict.FIXED), ("..?", 0, Verdict.INCONCLUSIVE), ("...", 1, Verdict.INCONCLUSIVE)],
)
def test_native_sites_are_matched_by_the_java_site_that_leads_to_them(picture, entered_from, said):
    def native(marks, first_offset, java):
        path = path_of(marks, sites=[native_site(first_offset + at) for at in range(len(marks))])
        return [replace(x, pause=replace(x.pause, entered_from=site(java))) for x in path]

    assert verdict(native(".A", 10, 0), native(picture, 70, entered_from)) is said


@pytest.mark.parametrize(
    ("action", "said"), [(Action.GC, Verdict.INCONCLUSIVE), (Action.UNHOOK, Verdict.FIXED)]
)
def test_a_blocked_rival_closes_a_window_unless_it_is_the_gc(action, said):
    assert verdict(path_of(".AA", action=action), path_of(".bb", action=action)) is said


def test_only_the_window_that_is_asked_about_counts():
    sites = [site(0, "hook"), site(1), site(2)]
    repro, fixed = path_of("A.A", sites=sites), path_of("A..", sites=sites)

    assert verdict(repro, fixed, only="Backup.call") is Verdict.FIXED
    assert verdict(repro, fixed, only="hook") is Verdict.NOT_FIXED


def test_exact_statistics():
    assert confidence.highest_fault_rate(20) == pytest.approx(0.1391, abs=1e-4)
    assert confidence.chance_of_no_difference(5, 5) == pytest.approx(1 / 252)
    assert confidence.chance_of_no_difference(1, 10) == 0.5
