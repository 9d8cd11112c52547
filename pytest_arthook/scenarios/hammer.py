"""Calls through the shipped, unprobed build from several threads while another collects."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from pytest_arthook.agent.control import blame
from pytest_arthook.agent.runner import Execution, absorb, launch_agent
from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import DEFAULT_VICTIM, victim_classes
from pytest_arthook.core.errors import UsageError
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.judge import Grade, judge
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.result import HAMMER, MOVING_GC, Result, Scope

# The victim's argument is a Java int.
MAX_CALLS = 2**31 - 1
MAX_THREADS = 64
# The calls go on past their number until the class has moved so often.
MIN_MOVES = 10
TRIES_TO_RECUR = 2
CALLS_OF_OTHER_VICTIMS = 1000


@dataclass(frozen=True)
class Load:
    calls: int = 20_000
    threads: int = 2
    victim: str = DEFAULT_VICTIM
    hammer: bool = True

    def __post_init__(self) -> None:
        for name, most in (("calls", MAX_CALLS), ("threads", MAX_THREADS)):
            value = getattr(self, name)
            if type(value) is not int or not 1 <= value <= most:
                raise UsageError(f"{name} must be a whole number from 1 to {most:,}, not {value!r}")

    def __str__(self) -> str:
        against = "against the GC hammer" if self.hammer else "with no hammer"
        threads = f"{self.threads} thread{'s' * (self.threads > 1)}"
        return f"{self.calls:,} calls of the {self.victim} victim on {threads}, {against}"


def run_load(target: Target, load: Load) -> Execution:
    return launch_agent(
        target,
        "arthook.stress.HammerPhase",
        {
            "victims": victim_classes(target.registry, [load.victim]),
            "calls": load.calls,
            "threads": load.threads,
            "hammer": load.hammer,
            "least_moves": MIN_MOVES,
        },
    )


def hammer(target: Target, load: Load, result: Result | None = None) -> Result:
    """Adds one launch to `result`. Surviving it is no pass by itself; the caller decides that."""
    result = result or Result(MOVING_GC, scope=Scope(is_narrowed=True))
    _add_run(result, target, load, run_load(target, load))
    return result


def _add_run(result: Result, target: Target, load: Load, execution: Execution) -> None:
    ending, evidence = execution.ending, execution.evidence
    words = ["--victim", load.victim, "--calls", str(load.calls), "--threads", str(load.threads)]
    replay = target.replay("hammer", *words, *([] if load.hammer else ["--no-hammer"]))
    provoked = execution.transcript.last("calling") is not None
    if _fell_into_a_window(ending, result, lambda: run_load(target, load).ending):
        result.notes.append(f"the hammer met an open window, and ended early: {ending.detail}")
    else:
        finding = Finding(ending, HAMMER, str(load), replay, provoked=provoked)
        blame(result, [finding], target, partial(control_of_hammer, load))
    if not result.windows:
        result.scope.left_out.discard(HAMMER)
    if ending.outcome.is_fault and not provoked:
        result.doubt("the hammer did not run, as the build fails before it")
    if ending.outcome is Outcome.PASSED:
        _add_evidence(result, load, evidence)
    absorb(result, [execution])


def control_of_hammer(load: Load, bare: Target) -> Ending:
    execution = run_load(bare, load)
    is_idle = load.hammer and not execution.evidence.get("class_moves")
    if execution.ending.outcome is Outcome.PASSED and is_idle:
        return Ending(Outcome.INCONCLUSIVE, "the hammer did not move the victim's class")
    return execution.ending


def hammer_each(target: Target, load: Load, result: Result) -> None:
    """Each victim of the sweep. `load` is for its own victim; the others need only their moves."""
    swept, before = (
        (each.pause.line.workload.name for each in result.path or ()),
        len(result.findings),
    )
    fewer = min(load.calls, CALLS_OF_OTHER_VICTIMS)
    loads = [
        load if victim == load.victim else replace(load, victim=victim, calls=fewer)
        for victim in dict.fromkeys(swept)
    ]
    executions = target.spread([(target, partial(run_load, load=each)) for each in loads])
    for each, execution in zip(loads, executions, strict=True):
        _add_run(result, target, each, execution)
        if len(result.findings) > before or result.trouble:
            return


def _add_evidence(result: Result, load: Load, seen: dict[str, int | str]) -> None:
    """The first victim's figures stand for the load; the moves are of all."""
    moves = int(seen.get("class_moves", 0))
    if "checksum" not in result.evidence:
        result.evidence.update(calls=load.calls, threads=load.threads, **seen)
    else:
        for name in ("gc_count", "gcs_refused", "class_moves"):
            result.evidence[name] = int(result.evidence[name]) + int(seen[name])
    if load.hammer:
        result.evidence["hammer_runs"] = int(result.evidence.get("hammer_runs", 0)) + 1
        if moves < MIN_MOVES:
            result.doubt(f"the hammer moved the class {moves} times, not {MIN_MOVES}: {load}")


def _fell_into_a_window(ending: Ending, result: Result, again: Callable[[], Ending]) -> bool:
    """An open window can corrupt memory in any way, so a fault unlike it counts if it recurs."""

    def marks(each: Ending) -> set[str]:
        return {each.signature, *([each.diagnosis.name] if each.diagnosis else [])}

    if not (result.windows and ending.outcome.is_fault):
        return False
    if any(marks(ending) & marks(window.ending) for window in result.windows):
        return True
    return all(again().signature != ending.signature for _ in range(TRIES_TO_RECUR))


def doubt_survival(target: Target, load: Load, result: Result) -> None:
    """For a result with no probes."""
    if judge(result).grade is not Grade.PASSED or (load.hammer and target.options["trust_hammer"]):
        return
    result.doubts.append(
        "it survived the hammer alone, as broken builds often do. Switch the probes on, or pass "
        "--arthook-trust-hammer to accept that"
        if load.hammer
        else "with neither probes nor the hammer, nothing provoked the build"
    )
