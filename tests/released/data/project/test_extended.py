"""Run `pytest` in this folder."""

import pytest


@pytest.mark.moving_gc_stress(victim="text", calls=2000)
def test_my_victim_through_my_adapter(stress, build):
    assert build.adapter.name == "mine"
    assert stress.probes_moved > 0


def test_my_main(run_main):
    assert run_main("Report.java", "the answer is") == "the answer is 42\n"
