"""What a window, a probe and a blocked site cost."""

import math
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Figure, arthook, medians, ratio
from pytest_arthook.agent.target import Target
from pytest_arthook.api.commands import sweep
from pytest_arthook.api.session import open_target
from pytest_arthook.core.extensions import Scenario
from pytest_arthook.results.armings import Arming, Effect
from pytest_arthook.results.rivals import Rival
from pytest_arthook.scenarios.java import run_scenario
from pytest_arthook.sweep.probing import MOST_ARMINGS_PER_PROCESS, Probing
from pytest_arthook.sweep.reach import Reach, Terrain
from pytest_arthook.sweep.sweep import sweep as sweep_target
from tests.support.frameworks import framework
from tests.support.seeded import INVOKE

# Every probe runs the whole path, so a system call at each site would time the kernel.
CHEAP_SITE = "Integer.signum(0);"
SITES_TIMED = 100
BARE_GC = Scenario("bare-gc", Path(__file__).with_name("BareGc.java"))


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


def probe(scratch: Path) -> Iterator[Figure]:
    reach, gcs_s = Reach(("static",)), list[float]()
    with open_target("lab", "sample:rooted") as target:
        path = sweep_target(target, reach).path or []
        moves = [x.arming for x in path if x.effect is Effect.MOVED]
        moves = [each for each in moves if not each.needs_fresh_process][:MOST_ARMINGS_PER_PROCESS]

        def collect() -> None:
            gcs_s.append(int(run_scenario(target, BARE_GC).evidence["ns_per_gc"]) / 1e9)

        arm = partial(_arm, target, reach)
        all_s, one_s, _ = medians(partial(arm, moves), partial(arm, moves[:1]), collect)
    each_s = (all_s - one_s) / (len(moves) - 1)
    yield ratio("a surviving probe / a bare GC", each_s, statistics.median(gcs_s), 5)


def sites(scratch: Path) -> Iterator[Figure]:
    def sweeping(count: int) -> Callable[[], str]:
        build = framework("rooted", Backup={INVOKE: CHEAP_SITE * count + INVOKE})
        words = ("--device=lab", "--victim=static", "--stage=call", "--skip=libsample")
        arthook("sweep", build, *words)
        return partial(arthook, "sweep", build, *words)

    many_s, few_s = medians(sweeping(1000), sweeping(100))
    yield ratio("a `sweep` of 1,000 more sites / of 100", many_s, few_s, 10)


def _arm(target: Target, reach: Reach, armings: list[Arming]) -> None:
    Probing(Terrain(target, reach)).arm(armings)
