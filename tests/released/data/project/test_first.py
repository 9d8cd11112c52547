"""pytest examples/test_first.py --device=lab --build sample:repro --build sample:fixed"""

import pytest


@pytest.mark.moving_gc_stress(calls=20_000, threads=2)
def test_backup_call_survives_moving_gc(stress):
    print(stress)
    assert stress.class_moves > 0
