"""Has the agent carry out orders on a device."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from pytest_arthook.agent.events import OF_EVERY_AGENT, Transcript
from pytest_arthook.agent.runner import Execution, Facts, Setting, launch_agent, no_facts
from pytest_arthook.agent.target import Target
from pytest_arthook.builds.build import Probes
from pytest_arthook.builds.site import FIRST_GENERATED_ID
from pytest_arthook.core.errors import DeviceError
from pytest_arthook.crashes.diagnosis import RunFacts
from pytest_arthook.engine import protocol
from pytest_arthook.engine.catalog import SiteCatalog
from pytest_arthook.engine.exploration import Executor
from pytest_arthook.engine.ledger import Entry, Exemption, NoBreakpoints
from pytest_arthook.engine.protocol import Order, ProtocolError, RaceOrder, SurveyOrder
from pytest_arthook.engine.recording import race_entries, survey_entries, under_way
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.places import calls_gc
from pytest_arthook.results.rivals import Rival


@dataclass
class DeviceExecutor:
    target: Target
    catalog: SiteCatalog
    # False for the build as it ships.
    has_probes: bool = True
    has_breakpoints: bool = True
    # Every launch so far, also those of the executors that it has spread work to.
    executions: list[Execution] = field(default_factory=list)

    def survey(self, orders: Sequence[SurveyOrder]) -> list[Entry]:
        catalog = self.catalog
        settings: dict[str, Setting] = {
            "sites": len(catalog.java_sites) + 1,
            "gc_sites": [site.id for site in catalog.java_sites if calls_gc(site)],
            "pairs": [f"{step.name}/{action.value}" for step, action in catalog.scope.pairs],
        }
        with self._checking_protocol():
            execution = self._launch(orders, settings, no_facts)
            events = _events(execution.transcript)
            ids = {x for each in events if isinstance(each, protocol.Traced) for x in each.sites}
            ids |= {each.site for each in events if isinstance(each, protocol.OwnGc)}
            named = catalog.named(each for each in ids if each < FIRST_GENERATED_ID)
            entries = list(survey_entries(orders, events, execution.ending, named, self.target.abi))
        if not catalog.has_critical_natives:
            entries += _without_a_held_gc(catalog.scope)
        self.has_breakpoints = not any(isinstance(each, NoBreakpoints) for each in entries)
        return entries

    def race(self, orders: Sequence[RaceOrder]) -> list[Entry]:
        with self._checking_protocol():
            execution = self._launch(orders, {}, partial(_facts, orders))
            return list(race_entries(orders, _events(execution.transcript), execution.ending))

    def spread(self, works: Sequence[Callable[[Executor], None]]) -> None:
        def on(work: Callable[[Executor], None], target: Target) -> None:
            work(replace(self, target=target))

        list(self.target.spread([(self.target, partial(on, work)) for work in works]))

    def _launch(
        self, orders: Sequence[Order], own: Mapping[str, Setting], facts: Facts
    ) -> Execution:
        probes = self.catalog.probes if self.has_probes else Probes.NONE
        native = self.catalog.native if self.has_probes and self.has_breakpoints else None
        settings = {**protocol.write_orders(orders), **own, "fields": probes is Probes.ALL}
        settings["generated"] = self.has_probes and self.catalog.follows_generated_code
        if settings["generated"] and self.target.build is None:
            settings["own_trampoline"] = True
        execution = (self.catalog.users or launch_agent)(
            self.target,
            "arthook.engine.Executor",
            settings | ({"libraries": native.layout} if native else {}),
            probes=probes,
            files=[native.table] if native else [],
            facts=facts,
        )
        self.executions.append(execution)
        return execution

    @contextmanager
    def _checking_protocol(self) -> Iterator[None]:
        try:
            yield
        except ProtocolError as error:
            raise DeviceError(self.target.device.name, f"the agent reported {error}") from error


def _without_a_held_gc(scope: SweepScope) -> list[Exemption]:
    reason = "the mid-gc rival: it needs a 64-bit process on Android 8 or later"
    pairs = [pair for pair in scope.pairs if pair[1].rival is Rival.MID_GC]
    return [Exemption(workload, reason, *pair) for workload in scope.workloads for pair in pairs]


def _events(transcript: Transcript) -> list[protocol.Event]:
    own = (event for event in transcript.events if event.name not in OF_EVERY_AGENT)
    return [protocol.read_event(event.name, event.fields) for event in own]


def _facts(orders: Sequence[RaceOrder], transcript: Transcript) -> RunFacts:
    if (pause := under_way(orders, _events(transcript))) is None:
        return RunFacts()
    line, rival = pause.line, pause.line.action.rival
    return RunFacts(
        rival=(Rival.GC if rival.collects else rival).value,
        gc_ran=True if rival.collects else None,
        has_references=line.workload.has_references,
        stage=line.step.stage.value,
    )
