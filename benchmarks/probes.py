"""What a window and a blocked site cost."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Figure, medians, ratio
from pytest_arthook.agent.target import Target
from pytest_arthook.api.commands import sweep
from pytest_arthook.api.session import open_target
from pytest_arthook.results.armings import Arming, Effect
from pytest_arthook.results.rivals import Rival
from pytest_arthook.sweep.probing import Probing
from pytest_arthook.sweep.reach import Reach, Terrain
from pytest_arthook.sweep.sweep import sweep as sweep_target
from tests.support.frameworks import framework

INVOKE = "return method.invoke(receiver, arguments);"
SITES_TIMED = 100


def window(scratch: Path) -> Iterator[Figure]:
    def processes(build: str | Path) -> tuple[int, int]:
        """And the number of sites in its windows."""
        report = sweep(build, devices="lab", victims="static", stages="call", results=scratch)
        return report.records[0].result.processes, sum(len(x.sites) for x in report.windows)

    without, _ = processes("sample:rooted")
    for more in (0, 14, 126):
        used, sites = processes(
            framework("repro", Backup={INVOKE: "Thread.yield();" * more + INVOKE})
        )
        # The control is not among a result's processes.
        cost, measured = used - without + 1, f"{used} + 1 VMs, and {without} with no window"
        yield Figure(f"VMs for a window of {sites} sites", measured, cost, 2 * math.log2(sites) + 3)


def blocked(scratch: Path) -> Iterator[Figure]:
    reach = Reach(("static",), rivals=(Rival.HOOK,))
    with open_target("lab", "sample:rooted") as target:
        path = sweep_target(target, reach).path or []
        waits, runs = (
            [each.arming for each in path if each.effect is effect][:SITES_TIMED]
            for effect in (Effect.BLOCKED, Effect.SURVIVED)
        )
        arm = partial(_arm, target, reach)
        waits_s, runs_s, start_s = medians(*(partial(arm, x) for x in (waits, runs, runs[:1])))
    each_s = (waits_s - start_s) / (len(waits) - 1), (runs_s - start_s) / (len(runs) - 1)
    yield ratio("a blocked site / a surviving one", *each_s, 3)


def _arm(target: Target, reach: Reach, armings: list[Arming]) -> None:
    Probing(Terrain(target, reach)).arm(armings)
