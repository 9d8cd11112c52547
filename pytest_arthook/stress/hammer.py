"""Calls through the shipped, unprobed build from several threads while another collects."""

from dataclasses import dataclass

from pytest_arthook.core.errors import UsageError
from pytest_arthook.stress.agent import AgentRun, run_agent
from pytest_arthook.stress.control import blame
from pytest_arthook.stress.findings import Finding
from pytest_arthook.stress.outcome import Outcome
from pytest_arthook.stress.result import Result
from pytest_arthook.stress.sweep import SCENARIO
from pytest_arthook.stress.target import Target
from pytest_arthook.stress.victims import DEFAULT_VICTIM, victim_classes

# The victim's argument is a Java int.
MOST_CALLS = 2**31 - 1
MOST_THREADS = 64


@dataclass(frozen=True)
class Load:
    calls: int = 20_000
    threads: int = 2
    victim: str = DEFAULT_VICTIM
    hammer: bool = True
    ballast: bool = True

    def __post_init__(self) -> None:
        for name, most in (("calls", MOST_CALLS), ("threads", MOST_THREADS)):
            value = getattr(self, name)
            if type(value) is not int or not 1 <= value <= most:
                raise UsageError(f"{name} must be a whole number from 1 to {most:,}, not {value!r}")

    def __str__(self) -> str:
        against = "against the GC hammer" if self.hammer else "with no hammer"
        threads = f"{self.threads} thread{'s' * (self.threads > 1)}"
        return f"{self.calls:,} calls of the {self.victim} victim on {threads}, {against}"


def run_load(target: Target, load: Load) -> AgentRun:
    return run_agent(
        target,
        "arthook.stress.HammerPhase",
        {
            "victims": victim_classes(target.hooks, [load.victim]),
            "calls": load.calls,
            "threads": load.threads,
            "hammer": load.hammer,
            "ballast": load.ballast,
        },
    )


def hammer(target: Target, load: Load, result: Result | None = None) -> Result:
    """Adds one run to `result`. Surviving it is no pass by itself; the caller decides that."""
    result = result or Result(SCENARIO)
    run = run_load(target, load)
    replay = target.replay(
        "hammer",
        *("--victim", load.victim, "--calls", str(load.calls), "--threads", str(load.threads)),
    )
    provoked = run.transcript.last("calling") is not None
    finding = Finding(run.ending, "hammer", str(load), replay, provoked=provoked)
    if run.ending.outcome.is_fault and provoked:
        blame(result, [finding], target, lambda bare: run_load(bare, load).ending)
    else:
        result.add(finding)
    if run.ending.outcome is Outcome.PASSED:
        result.evidence.update(calls=load.calls, threads=load.threads, **run.evidence)
        if load.hammer and not run.evidence["class_moves"]:
            result.doubts.append("the hammer never moved the victim's class")
    result.absorb([run])
    return result


def doubt_survival(target: Target, load: Load, result: Result) -> None:
    """For a run with no probes."""
    if result.outcome is not Outcome.PASSED or (load.hammer and target.trust_hammer):
        return
    result.doubts.append(
        "it survived the hammer alone, as broken builds often do. Switch the probes on, or pass "
        "--arthook-trust-hammer to accept that"
        if load.hammer
        else "with neither probes nor the hammer, nothing provoked the build"
    )
