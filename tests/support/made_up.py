"""Results made by hand, for the parts that need no VM."""

from hypothesis import settings

from pytest_arthook.builds.site import Site
from pytest_arthook.engine.windows import find_windows
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.pauses import Effect, Line, Pause, PauseResult
from pytest_arthook.results.result import MOVING_GC, Result, Scope
from pytest_arthook.results.rivals import Action, Rival, Stage
from pytest_arthook.results.workloads import Workload
from pytest_arthook.scenarios.hook_life import STEPS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
VICTIMS = ("static", "instance")
EFFECTS = {".": Effect.MOVED, "r": Effect.REFUSED, "?": Effect.UNMOVED, "b": Effect.BLOCKED}


def site(number, method="call", package="a", target=None):
    called = target or f"{package}.Other.m{number}"
    return Site(number, f"{package}.Backup", method, "()V", "B.java", number, "call", called, None)


def native_site(number):
    return Site(2**24 + number, "liba.so", "", "", None, None, "native", "ldr", None, offset=number)


def crash(signature="SIGSEGV"):
    return Ending(Outcome.CRASHED, signature)


def life(victim):
    return Workload(victim, f"the {victim} victim", "Life", victim, STEPS)


def line_of(victim="static", step="call", action=Action.GC):
    return Line(life(victim), next(each for each in STEPS if each.name == step), action)


def path_of(picture, victim="static", step="call", sites=None, action=Action.GC):
    """A site for each character: `.` moved, `r` refused, `?` unmoved, `b` blocked, or a fault."""
    line = line_of(victim, step, action)
    return [
        PauseResult(
            Pause(line, sites[at] if sites else site(at), 1),
            EFFECTS.get(mark, Effect.FAULT),
            crash(mark) if mark.isupper() else None,
        )
        for at, mark in enumerate(picture)
    ]


def swept(*paths, victims=VICTIMS, **more):
    path = [each for one in paths for each in one]
    findings = [Finding(x.ending, x.method, str(x), window=x) for x in find_windows(path)]
    scope = Scope({(v, stage, Rival.GC) for v in victims for stage in Stage}, victims != VICTIMS)
    return Result(MOVING_GC, findings, evidence={"probes": 1}, scope=scope, path=path, **more)
