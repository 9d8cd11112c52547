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
from pytest_arthook.engine.catalog import SiteCatalog
from pytest_arthook.engine.planner import PAUSES_PER_PROCESS
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.pauses import Effect, Pause, PauseResult
from pytest_arthook.results.rivals import Action, Rival
from pytest_arthook.scenarios.hook_life import hook_lives
from pytest_arthook.scenarios.java import run_scenario
from pytest_arthook.scenarios.sweep import make_pauses
from pytest_arthook.scenarios.sweep import sweep as sweep_target
from tests.support.frameworks import framework
from tests.support.seeded import INVOKE

# Every probe runs the whole path, so a system call at each site would time the kernel.
CHEAP_SITE = "Integer.signum(0);"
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
    with open_target("lab", "sample:rooted") as target:
        catalog = _catalog(target, Rival.HOOK)
        path = sweep_target(target, catalog.scope).path or []
        path = [each for each in path if each.pause.line.action is Action.HOOK_OTHER]
        waits, runs = (_one_process(path, x) for x in (Effect.BLOCKED, Effect.SURVIVED))
        races = (partial(make_pauses, catalog, each) for each in (waits, runs, runs[:1]))
        waits_s, runs_s, start_s = medians(*races)
    each_s = (waits_s - start_s) / (len(waits) - 1), (runs_s - start_s) / (len(runs) - 1)
    yield ratio("a blocked site / a surviving one", *each_s, 3)


def probe(scratch: Path) -> Iterator[Figure]:
    gcs_s: list[float] = []
    with open_target("lab", "sample:rooted") as target:
        catalog = _catalog(target, Rival.GC)
        moves = _one_process(sweep_target(target, catalog.scope).path or [], Effect.MOVED)

        def collect() -> None:
            gcs_s.append(int(run_scenario(target, BARE_GC).evidence["ns_per_gc"]) / 1e9)

        races = (partial(make_pauses, catalog, each) for each in (moves, moves[:1]))
        all_s, one_s, _ = medians(*races, collect)
    each_s = (all_s - one_s) / (len(moves) - 1)
    yield ratio("a surviving probe / a bare GC", each_s, statistics.median(gcs_s), 6.5)


def sites(scratch: Path) -> Iterator[Figure]:
    def sweeping(count: int) -> Callable[[], str]:
        build = framework("rooted", Backup={INVOKE: CHEAP_SITE * count + INVOKE})
        words = ("--device=lab", "--victim=static", "--stage=call", "--skip=libsample")
        arthook("sweep", build, *words)
        return partial(arthook, "sweep", build, *words)

    many_s, few_s = medians(sweeping(1000), sweeping(100))
    yield ratio("a `sweep` of 1,000 more sites / of 100", many_s, few_s, 10)


def _catalog(target: Target, rival: Rival) -> SiteCatalog:
    return SiteCatalog(target, SweepScope(hook_lives(target.registry, ["static"]), rivals=(rival,)))


def _one_process(path: list[PauseResult], effect: Effect) -> list[Pause]:
    pauses = (each.pause for each in path if each.effect is effect and not each.pause.is_rare)
    return [each for each in pauses if not each.line.needs_young_process][:PAUSES_PER_PROCESS]
