"""Arms probes one at a time, and goes on in a new process after each fault."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from pytest_arthook.agent.events import Transcript
from pytest_arthook.agent.runner import Execution, Setting, launch_agent
from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import has_references, victim_classes
from pytest_arthook.core.registry import Registry
from pytest_arthook.crashes.diagnosis import RunFacts
from pytest_arthook.results.armings import Arming, Effect, Probed, Step
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.rivals import Rival
from pytest_arthook.sweep.progress import Progress
from pytest_arthook.sweep.reach import Terrain
from pytest_arthook.sweep.search import Search, split

# Every victim stays loaded, so each GC in a process is slower than the last: on `lab`, twice as
# slow after 50 probes. About here a new process becomes the cheaper.
MOST_ARMINGS_PER_PROCESS = 80
# Short enough to keep several devices busy, and long enough to fill most processes.
ARMINGS_PER_STRETCH = 3 * MOST_ARMINGS_PER_PROCESS
_BEGAN, _ENDED = "rival-began", "rival-ended"


@dataclass
class Probing:
    """Call `arm`; the fields hold what came of it, even after Ctrl-C."""

    terrain: Terrain
    path: list[Probed] = field(default_factory=list)
    executions: list[Execution] = field(default_factory=list)
    # Endings that no probe caused, each with the probe that was next.
    unprovoked: list[tuple[Arming, Ending]] = field(default_factory=list)
    stopped_early: bool = False

    def arm(self, armings: Sequence[Arming], *, are_adjacent: bool = True) -> list[Probed]:
        """Only between adjacent sites can the search pass over any."""
        target, reach, progress = self.terrain.target, self.terrain.reach, Progress(len(armings))
        pieces = [armings] if reach.stop_at_fault else split(armings, ARMINGS_PER_STRETCH)
        arms_all = reach.exhaustive or reach.stop_at_fault or not are_adjacent
        stretches = [_Stretch(self.terrain, each, progress, arms_all) for each in pieces]
        try:
            list(target.spread([(target, each.arm) for each in stretches]))
        finally:
            for each in stretches:
                self.path += each.search.path()
                self.executions += each.executions
                self.unprovoked += each.unprovoked
                self.stopped_early |= each.stopped_early
        return self.path


class _Stretch:
    """Probes whose search depends on no others, so that any device can take them."""

    def __init__(
        self, terrain: Terrain, armings: Sequence[Arming], progress: Progress, arms_all: bool
    ) -> None:
        self.terrain = terrain
        self.search = Search(armings, exhaustive=arms_all)
        self.executions: list[Execution] = []
        self.unprovoked: list[tuple[Arming, Ending]] = []
        self.stopped_early = False
        self._left = len(armings)
        self._progress = progress
        # Whether a probe may leave its last check to the next one's GC, as in Aftercheck.java.
        self._puts_off = not (terrain.reach.exhaustive or terrain.reach.stop_at_fault)

    def arm(self, target: Target) -> None:
        stops = self.terrain.reach.stop_at_fault
        while (pending := self._pending()) and not self.stopped_early:
            finished = list(self._probe(target, self._batch(pending)))
            for probed in finished:
                self.search.note(probed)
                if probed.effect is Effect.FAULT:
                    self._progress.show_fault(probed)
                    self.stopped_early = stops
            if not finished or (stops and self.unprovoked):
                return

    def _pending(self) -> list[Arming]:
        pending = self.search.pending()
        self._progress.advance(self._left - len(pending))
        self._left = len(pending)
        return pending

    def _batch(self, pending: list[Arming]) -> list[Arming]:
        if self.terrain.reach.stop_at_fault:
            # The one fault that is shown should have a source line if it can.
            pending.sort(key=lambda each: each.site.is_native)
        fresh = [each for each in pending if each.needs_fresh_process]
        shared = [each for each in pending if not each.needs_fresh_process]
        return fresh[:1] + shared[:MOST_ARMINGS_PER_PROCESS]

    def _launch(self, target: Target, batch: Sequence[Arming]) -> Execution:
        terrain, victims = self.terrain, list(dict.fromkeys(each.victim for each in batch))
        settings: dict[str, Setting] = {
            "victims": victim_classes(target.registry, victims),
            "armings": [f"{victims.index(each.victim)}/{_code(each)}" for each in batch],
            "first_hook": batch[0].needs_fresh_process,
            "has_gcs": any(each.rival is Rival.GC for each in batch),
            "puts_off": self._puts_off,
            **terrain.settings,
        }
        execution = launch_agent(
            target,
            "arthook.stress.Sweeper",
            settings,
            probes=terrain.probes,
            files=terrain.files,
            facts=partial(_facts, target.registry, batch),
        )
        self.executions.append(execution)
        return execution

    def _probe(self, target: Target, batch: Sequence[Arming]) -> Iterator[Probed]:
        execution = self._launch(target, batch)
        events, ending = execution.transcript.named("survived"), execution.ending
        survivors = [
            Probed(arming, Effect(event.text("effect")))
            for arming, event in zip(batch, events, strict=False)
        ]
        is_explained = ending.outcome is Outcome.PASSED
        if not is_explained and events and events[-1].fields["owes_check"]:
            suspect = next(each for each in reversed(survivors) if each.effect is Effect.MOVED)
            survivors.remove(suspect)
            if ending.outcome.is_fault:
                self._puts_off = False
                survivors += self._probe(target, [suspect.arming])
                is_explained = any(each.effect is Effect.FAULT for each in survivors)
        yield from survivors
        if is_explained:
            return
        arming, state = _where(batch, execution.transcript)
        collects_itself = arming.rival is Rival.GC and not arming.site.is_native
        if state not in (_BEGAN, _ENDED) or not ending.outcome.is_fault:
            self.unprovoked.append((arming, ending))
        elif state == _BEGAN and ending.outcome is Outcome.HUNG and collects_itself:
            yield Probed(arming, Effect.GC_STUCK, ending)
        else:
            yield Probed(arming, Effect.FAULT, ending)


def _code(arming: Arming) -> str:
    """As Sweeper.java and Spot.java read it."""
    site, onward = arming.site, arming.onward
    rival = "" if arming.rival is Rival.GC else f"{arming.rival.value.capitalize()}Rival"
    where = (onward.site, onward.hit, onward.sites) if onward else (site.id, arming.hit, 0)
    numbers = (list(Step).index(arming.step), *where, int(site.is_native or site.is_access))
    return f"{rival}/{'.'.join(map(str, numbers))}"


def _where(batch: Sequence[Arming], transcript: Transcript) -> tuple[Arming, str | None]:
    """The probe at which the process ended, and how far that had come."""
    last = transcript.last("trying-again", _BEGAN, _ENDED, "survived")
    return batch[
        min(len(transcript.named("survived")), len(batch) - 1)
    ], last.name if last else None


def _facts(registry: Registry, batch: Sequence[Arming], transcript: Transcript) -> RunFacts:
    arming, state = _where(batch, transcript)
    if state not in (_BEGAN, _ENDED):
        return RunFacts(has_references=has_references(registry, arming.victim))
    return RunFacts(
        rival=arming.rival.value,
        gc_ran=True if arming.rival is Rival.GC else None,
        has_references=has_references(registry, arming.victim),
        stage=arming.step.stage.value,
    )
