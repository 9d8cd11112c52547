"""Fails a test whose marker came too late to be acted on, as its pass would mean nothing."""

from collections.abc import Generator

import pytest

STRESS_MARKERS = ("moving_gc_stress", "interleave")
MARKERS = (*STRESS_MARKERS, "reproduces")
ACTED_ON = pytest.StashKey[set[str]]()
ADVICE = (
    "put the marker on a pytest function, its class or its module. It cannot work on a parameter "
    "or a unittest method, or be added by a fixture or a hook"
)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, object, object]:
    returned = yield
    for name in MARKERS:
        if item.get_closest_marker(name) and name not in item.stash.get(ACTED_ON, set()):
            pytest.fail(f"{name} did not run: {ADVICE}", pytrace=False)
    return returned
