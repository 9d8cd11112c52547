"""What a verdict costs, against the floor and the baseline."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.by_hand import baseline_of, floor_of
from benchmarks.measure import ROUNDS, Figure, arthook, medians, python, ratio, seconds
from pytest_arthook.api.session import open_target
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.scenarios.hammer import Load, run_load
from pytest_arthook.scenarios.hook_life import hook_lives
from pytest_arthook.scenarios.moving_gc import stress_calls
from pytest_arthook.scenarios.sweep import sweep

FURTHER_TESTS = 10
# What the baseline is after: the Java of a static and an instance method.
IN_JAVA = ("--victim=static", "--victim=instance", "--skip=libsample")


def compare(scratch: Path) -> Iterator[Figure]:
    whole = partial(arthook, "compare", "sample:repro", "sample:fixed", "--device=lab")
    narrowed = partial(whole, *IN_JAVA)
    narrowed()
    passes: list[bool] = []
    with open_target("lab", "sample:repro") as target:
        baseline = baseline_of(target)
        whole_s, narrowed_s, baseline_s = medians(
            whole, narrowed, lambda: passes.extend(baseline())
        )
    name = f"`compare` of the samples / the baseline on the repro, {_found(passes)}"
    yield ratio(name, whole_s, baseline_s, 10)
    yield ratio("the same, narrowed", narrowed_s, baseline_s, 1)


def further_tests(scratch: Path) -> Iterator[Figure]:
    def tests(count: int) -> Path:
        file = scratch / f"test_{count}.py"
        marks = f"@pytest.mark.parametrize('n', range({count}))\n@pytest.mark.moving_gc_stress"
        file.write_text(f"import pytest\n{marks}\ndef test_hook(n): pass\n")
        return file

    run = partial(python, "-m", "pytest", "--device=lab", "--build=sample:fixed")
    with open_target("lab", "sample:fixed") as target:
        floor = floor_of(target, lambda on: stress_calls(on, Load()))
        runs = (partial(run, tests(count)) for count in (1, 1 + FURTHER_TESTS))
        one_s, many_s, floor_s = medians(*runs, floor)
    yield ratio("each further test / the floor", (many_s - one_s) / FURTHER_TESTS, floor_s, 1.5)


def hammer(scratch: Path) -> Iterator[Figure]:
    with open_target("lab", "sample:fixed") as target:
        for threads in (1, 4):
            loads = (Load(200_000, threads, hammer=each) for each in (True, False))
            with_s, without_s = medians(*(partial(run_load, target, load) for load in loads))
            name = f"200,000 calls, `threads={threads}`, with the hammer / without"
            yield ratio(name, with_s, without_s, 3)


def pine(scratch: Path) -> Iterator[Figure]:
    """On one lab, as the floor is. Each takes minutes, so it is timed once."""
    sweeping = partial(arthook, "sweep", _pine(), "--device=lab:arm64", "--jobs=1", status=1)
    sweeping = partial(sweeping, "--victim=static", "--victim=instance")
    with open_target("lab:arm64", _pine()) as target:
        scope = SweepScope(hook_lives(target.registry, ["static", "instance"]))
        floor = floor_of(target, lambda on: sweep(on, scope))
        exhaustive = partial(sweeping, "--exhaustive")
        sweep_s, floor_s, exhaustive_s = medians(sweeping, floor, exhaustive, rounds=1)
    yield ratio("`sweep` of Pine for two victims / the floor", sweep_s, floor_s, 1.5)
    yield ratio("the same `sweep` / with `--exhaustive`", sweep_s, exhaustive_s, 1)


def pine_window(scratch: Path) -> Iterator[Figure]:
    said: list[str] = []
    passes: list[bool] = []
    sweeping = partial(arthook, "sweep", _pine(), "--device=lab:arm64", status=1)
    with open_target("lab:arm64", _pine()) as target:
        baseline = baseline_of(target)
        ours_s, baseline_s = medians(
            lambda: said.append(sweeping("--victim=static", "--stage=call")),
            lambda: passes.extend(baseline()),
        )
    found = sum("Pine.callBackupMethod" in each for each in said)
    name = f"finding Pine's window (in {found} of {ROUNDS} runs) / the baseline, {_found(passes)}"
    yield ratio(name, ours_s, baseline_s)


def pine_default(scratch: Path) -> Iterator[Figure]:
    took_s = seconds(partial(arthook, "sweep", _pine(), "--device=lab:arm64", status=1))
    yield Figure("the default `sweep` of Pine, for all nine victims", "in seconds", took_s)


def _pine() -> str:
    return os.getenv("ARTHOOK_TEST_PINE") or "top.canyie.pine:core:0.3.0"


def _found(passes: list[bool]) -> str:
    """A wrong value and a hang count, as a crash does."""
    return f"which found a fault in {passes.count(False)} of {len(passes)} runs"
