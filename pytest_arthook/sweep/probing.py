"""Arms probes one at a time, and goes on in a new process after each fault."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pytest_arthook.agent.runner import Execution, Setting, launch_agent
from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import victim_classes
from pytest_arthook.results.armings import Arming, Effect, Probed, Step
from pytest_arthook.results.outcome import Ending, Outcome

# Every victim stays loaded, so each GC in a process is slower than the last.
MOST_ARMINGS_PER_PROCESS = 200


@dataclass
class Probing:
    """Call `arm`; the fields hold what came of it."""

    target: Target
    results: dict[Arming, Probed] = field(default_factory=dict)
    executions: list[Execution] = field(default_factory=list)
    # Endings that no probe caused, each with its victim.
    unprovoked: list[tuple[str, Ending]] = field(default_factory=list)
    stopped_early: bool = False

    def arm(self, armings: Sequence[Arming], *, stop_at_fault: bool = False) -> list[Probed]:
        alone = [arming for arming in armings if arming.needs_fresh_process]
        shared = [arming for arming in armings if not arming.needs_fresh_process]
        faulty: set[object] = set()
        while (alone or shared) and not (stop_at_fault and (faulty or self.unprovoked)):
            batch = alone[:1] + shared[:MOST_ARMINGS_PER_PROCESS]
            finished = list(self._launch(batch))
            if not finished:
                break
            for probed in finished:
                arming = probed.arming
                (alone if arming in alone else shared).remove(arming)
                self.results[arming] = probed
                if probed.effect is Effect.FAULT:
                    faulty.add(arming.place)
            # One fault per site is enough, and each costs a process.
            alone = [arming for arming in alone if arming.place not in faulty]
            shared = [arming for arming in shared if arming.place not in faulty]
        self.stopped_early = stop_at_fault and bool(faulty)
        return [
            self.results.get(arming, Probed(arming, Effect.NOT_RUN))
            for arming in armings
            if arming in self.results or arming.place not in faulty
        ]

    def _launch(self, batch: Sequence[Arming]) -> Iterator[Probed]:
        victims = list(dict.fromkeys(arming.victim for arming in batch))
        codes = [
            f"{victims.index(each.victim)}.{list(Step).index(each.step)}.{each.site.id}.{each.hit}"
            for each in batch
        ]
        settings: dict[str, Setting] = {
            "victims": victim_classes(self.target.registry, victims),
            "armings": codes,
        }
        settings["first_hook"] = batch[0].needs_fresh_process
        execution = launch_agent(
            self.target,
            "arthook.stress.Sweeper",
            settings,
            probed=True,
        )
        self.executions.append(execution)
        survived = execution.transcript.named("survived")
        for arming, event in zip(batch, survived, strict=False):
            yield Probed(arming, Effect(event.text("effect")))
        if execution.ending.outcome is Outcome.PASSED:
            return
        last = execution.transcript.last("arming", "collecting", "collected", "survived")
        state = last.name if last else None
        if state not in ("collecting", "collected") or not execution.ending.outcome.is_fault:
            self.unprovoked.append(
                (batch[min(len(survived), len(batch) - 1)].victim, execution.ending)
            )
        elif state == "collecting" and execution.ending.outcome is Outcome.HUNG:
            yield Probed(batch[len(survived)], Effect.GC_STUCK, execution.ending)
        else:
            yield Probed(batch[len(survived)], Effect.FAULT, execution.ending)
