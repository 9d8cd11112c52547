"""What the plugin costs a run that does not use it, and a run on a rack of phones."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Figure, medians, python, ratio
from tests.peer.profiles import PROFILES
from tests.peer.server import running_peer

PHONES = 16
SLOW_TESTS = """
import pytest

@pytest.mark.parametrize("number", range(10))
def test_one_second(device, number):
    device.shell("sleep 1")
"""


def unused(scratch: Path) -> Iterator[Figure]:
    """Other plugins are left out, as they would hide this one's share."""
    test = scratch / "test_plain.py"
    test.write_text("def test_plain(): pass\n")
    (scratch / "empty_plugin.py").touch()
    env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(scratch)}
    run = partial(python, "-m", "pytest", test, env=env)
    ours = partial(run, "-p", "pytest_arthook.plugin")
    # -p reads every package's entry points, as an ordinary run does with or without this plugin.
    without = partial(run, "-p", "empty_plugin")
    both = partial(ours, "-p", "xdist.plugin")
    with_s, without_s, both_s = medians(ours, without, both, rounds=61)
    yield ratio("one plain test, with the plugin / without", with_s, without_s, 1.05)
    yield ratio("the same, counting xdist, which comes with it", both_s, without_s)


def rack(scratch: Path) -> Iterator[Figure]:
    test = scratch / "test_rack.py"
    test.write_text(SLOW_TESTS)
    with running_peer() as peer:
        for number in range(PHONES):
            peer.attach(PROFILES[33], f"T{number}")
        peer.latency_s = 0.02
        env = {**os.environ, "ADB_SERVER_SOCKET": peer.address, "ARTHOOK_LEASES": str(scratch)}
        run = partial(python, "-m", "pytest", test, "-n", "auto", env=env)
        all_s, one_s = medians(partial(run, "--device=all"), partial(run, "--device=T0"))
    yield ratio(f"ten tests of 1 s on {PHONES} scripted phones / on one", all_s, one_s, 2)
