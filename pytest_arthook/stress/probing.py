"""Arms probes one at a time, and goes on in a new process after each fault."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum

from pytest_arthook.stress.agent import AgentRun, run_agent
from pytest_arthook.stress.armings import Arming, Step
from pytest_arthook.stress.outcome import Ending, Outcome
from pytest_arthook.stress.target import Target
from pytest_arthook.stress.victims import victim_classes

# Every victim stays loaded, so each GC in a process is slower than the last.
MOST_ARMINGS_PER_PROCESS = 200


class Effect(str, Enum):
    MOVED = "moved"
    REFUSED = "refused"
    FAULT = "fault"
    UNMOVED = "unmoved"
    NOT_REACHED = "not-reached"
    GC_STUCK = "gc-stuck"
    NOT_RUN = "not-run"

    @property
    def is_proof(self) -> bool:
        """The site is safe: the build survived a move there, or its guard prevented one."""
        return self in (Effect.MOVED, Effect.REFUSED)


@dataclass(frozen=True)
class Probed:
    arming: Arming
    effect: Effect
    ending: Ending | None = None


@dataclass
class Probing:
    """Call `arm`; the fields hold what came of it."""

    target: Target
    ballast: bool = True
    results: dict[Arming, Probed] = field(default_factory=dict)
    runs: list[AgentRun] = field(default_factory=list)
    # Endings that no probe caused.
    unprovoked: list[Ending] = field(default_factory=list)

    def arm(self, armings: Sequence[Arming], *, stop_at_fault: bool = False) -> list[Probed]:
        alone = [arming for arming in armings if arming.needs_fresh_process]
        shared = [arming for arming in armings if not arming.needs_fresh_process]
        faulty: set[tuple[str, Step, int]] = set()
        while (alone or shared) and not (stop_at_fault and (faulty or self.unprovoked)):
            batch = alone[:1] + shared[:MOST_ARMINGS_PER_PROCESS]
            finished = list(self._run(batch))
            if not finished:
                break
            for probed in finished:
                arming = probed.arming
                (alone if arming in alone else shared).remove(arming)
                self.results[arming] = probed
                if probed.effect is Effect.NOT_REACHED and arming != batch[0]:
                    alone.append(arming)
                if probed.effect is Effect.FAULT:
                    faulty.add(_place(arming))
            # One fault per site is enough, and each costs a process.
            alone = [arming for arming in alone if _place(arming) not in faulty]
            shared = [arming for arming in shared if _place(arming) not in faulty]
        return [
            self.results.get(arming, Probed(arming, Effect.NOT_RUN))
            for arming in armings
            if arming in self.results or _place(arming) not in faulty
        ]

    def _run(self, batch: Sequence[Arming]) -> Iterator[Probed]:
        victims = list(dict.fromkeys(arming.victim for arming in batch))
        codes = [
            f"{victims.index(each.victim)}.{list(Step).index(each.step)}.{each.site.id}.{each.hit}"
            for each in batch
        ]
        settings = {"victims": victim_classes(self.target.hooks, victims), "armings": codes}
        run = run_agent(
            self.target,
            "arthook.stress.Sweeper",
            {**settings, "ballast": self.ballast},
            probed=True,
        )
        self.runs.append(run)
        survived = run.transcript.named("survived")
        for arming, event in zip(batch, survived, strict=False):
            yield Probed(arming, Effect(event["effect"]))
        if run.ending.outcome is Outcome.PASSED:
            return
        last = run.transcript.last("arming", "collecting", "collected", "survived")
        state = last["event"] if last else None
        if state not in ("collecting", "collected") or not run.ending.outcome.is_fault:
            self.unprovoked.append(run.ending)
        elif state == "collecting" and run.ending.outcome is Outcome.HUNG:
            yield Probed(batch[len(survived)], Effect.GC_STUCK, run.ending)
        else:
            yield Probed(batch[len(survived)], Effect.FAULT, run.ending)


def _place(arming: Arming) -> tuple[str, Step, int]:
    return arming.victim, arming.step, arming.site.id
