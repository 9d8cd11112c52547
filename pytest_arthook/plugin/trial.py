"""One test on one device with one build: what it is given, and the record of what it finds."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import pytest

from pytest_arthook.agent.target import Target
from pytest_arthook.api.recording import attempt, record, while_known
from pytest_arthook.builds.apk import Apk
from pytest_arthook.builds.build import Build, Probes
from pytest_arthook.core import clock
from pytest_arthook.core.config import find_config
from pytest_arthook.core.errors import ArthookError, UsageError, host_errors
from pytest_arthook.devices.app import App, installed
from pytest_arthook.devices.device import Device
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.devices.ui import LazyUi
from pytest_arthook.plugin.cases import Case, case_of
from pytest_arthook.plugin.markers import (
    InterleaveMarker,
    StressMarker,
    reproduces_markers,
    stress_marker,
)
from pytest_arthook.reports.attachments import new_folder
from pytest_arthook.results.judge import Expectation, Grade, Reproduction
from pytest_arthook.results.known import Key
from pytest_arthook.results.record import Record, Subject
from pytest_arthook.results.result import INTERLEAVINGS, MOVING_GC, Result
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.slots import Slot
from pytest_arthook.scenarios import user_main
from pytest_arthook.scenarios.app_faults import app_faults
from pytest_arthook.scenarios.catalogue import run_named
from pytest_arthook.scenarios.interleavings import interleave
from pytest_arthook.scenarios.moving_gc import StressFigures, hammer_alone, stress_calls


class Trouble(ArthookError):
    """Ends a test as an error, not as a failure."""


class _LateFigures:
    """Fixtures are made before the call phase, in which the stress runs."""

    def __init__(self, trial: "Trial") -> None:
        self._trial = trial

    def __getattr__(self, name: str) -> Any:
        if self._trial.figures is None:
            raise AttributeError(f"stress.{name} is known only once the test's body has begun")
        return getattr(self._trial.figures, name)

    def __repr__(self) -> str:
        return repr(self._trial.figures)


class Trial:
    def __init__(self, item: pytest.Item, rig: Rig, known: set[Key] | None) -> None:
        self.item = item
        self.rig = rig
        self.case = case_of(item) or Case()
        self.build = self.case.build
        self.figures: StressFigures | None = None
        self.record: Record | None = None
        self.app: App | None = None
        self.started = clock.now()
        self._known = known
        self._is_worker = hasattr(item.config, "workerinput")

    @cached_property
    def slot(self) -> Slot:
        slots = self.case.slots
        if not slots:
            raise UsageError(
                "name the fixture among the test's arguments, so that it gets a device"
            )
        if not self._is_worker or "devices" in getattr(self.item, "fixturenames", ()):
            self.rig.lease_all()
            return slots[0]
        # Each worker starts its own of equivalent labs.
        first = int(getattr(self.item.config, "workerinput")["workerid"][2:]) % len(slots)  # noqa: B009
        return self.rig.lease_one_of([*slots[first:], *slots[:first]])

    @cached_property
    def log(self) -> Logcat:
        with host_errors():
            return self.rig.log(self.slot)

    @cached_property
    def device(self) -> Device:
        """The log starts with it, before the test can start any process."""
        self.log  # noqa: B018
        return self.rig.device(self.slot)

    @property
    def framework(self) -> Build:
        if not isinstance(self.build, Build):
            raise UsageError("this test needs a hook framework's AAR, not an APK")
        return self.build

    @cached_property
    def target(self) -> Target:
        return self.rig.target(self.slot, self.framework, self.log)

    @property
    def subject(self) -> Subject:
        slot = vars(self).get("slot") or next(iter(self.case.slots), None)
        build = (self.build.id, self.build.digest) if self.build else (None, None)
        return Subject(
            self.item.nodeid, slot.name if slot else "host", slot.info if slot else None, *build
        )

    @property
    def expected(self) -> Expectation:
        def is_meant(selector: str) -> bool:
            aliases = find_config(self.rig.settings.project).aliases
            return bool(self.case.slots) and self.slot.is_meant_by(selector, aliases)

        reproductions = tuple(
            Reproduction(None if marker.signature is None else str(marker.signature))
            for marker in reproduces_markers(self.item)
            if self.build and marker.build == self.build.name
            if not marker.selectors or any(map(is_meant, marker.selectors))
        )
        return Expectation(self._known, reproductions)

    def all_devices(self) -> list[Device]:
        self.rig.lease_all()
        return [self.rig.device(slot) for slot in self.rig.plan.slots]

    def stress_figures(self) -> StressFigures:
        if stress_marker(self.item) is None:
            raise UsageError("name `stress` among the test's arguments, so that it runs")
        return cast(StressFigures, _LateFigures(self))

    def run_stress(self, marker: StressMarker) -> None:
        def work() -> Result:
            target = self.target.prepared(Probes.GC if marker.probes else Probes.NONE).within(
                marker.timeout
            )
            target = replace(target, ballast=marker.ballast)
            if not marker.probes:
                return hammer_alone(target, marker.load())
            return stress_calls(target, marker.load(), while_known(self.expected))

        self.figures = StressFigures.of(self.require_pass(MOVING_GC, work))

    def interleave(self, marker: InterleaveMarker) -> None:
        def work() -> Result:
            target = self.target.prepared(Probes.ALL).within(marker.timeout)
            goes_on = self._known is not None
            return interleave(target, marker.rivals, str(marker.victim), goes_on=goes_on)

        self.require_pass(INTERLEAVINGS, work, more=True)

    def run_scenario(self, name: str) -> None:
        registry, goes_on = self.rig.registry, while_known(self.expected)
        self.require_pass(
            name, lambda: run_named(name, registry, self.framework, lambda: self.target, goes_on)
        )

    def run_main(
        self, source: str | Path, *arguments: object, timeout: float = user_main.DEFAULT_TIMEOUT_S
    ) -> str:
        """A relative path is taken from the test's own folder."""
        path, words = self.item.path.parent / source, list(map(str, arguments))
        result = self.require_pass(
            user_main.MAIN, lambda: user_main.run_main(self.target, path, words, timeout), more=True
        )
        return result.output or ""

    @contextmanager
    def installed_app(self) -> Iterator[App]:
        if not isinstance(self.build, Apk):
            raise UsageError("the app fixture needs an APK: --build app.apk")
        with installed(
            self.device, self.build.path, self.build.package, self.build.activity
        ) as self.app:
            self.app.launch()
            yield self.app

    def lazy_ui(self) -> "closing[LazyUi]":
        return closing(LazyUi(self.device))

    def look_at_app(self, app: App, *, body_failed: bool) -> None:
        rig = self.rig
        folder = new_folder(self.subject, rig.settings.results)
        result = app_faults(app, self.log, rig.rules, rig.symbols, folder, body_failed=body_failed)
        if result.findings or not body_failed:
            self.require_pass(result.scenario, lambda: result)
        else:
            self.keep(result, Expectation())

    def keep(self, result: Result, expected: Expectation) -> Record:
        results = self.rig.settings.results
        self.record = record(self.subject, result, expected, results, self.started)
        return self.record

    def require_pass(
        self, scenario: str, work: Callable[[], Result], *, more: bool = False
    ) -> Result:
        """Ends the test as the judge says, unless that is a pass.

        With `more`, a later result of this test may yet be the fault that it has to reproduce.
        """
        [result], expected = attempt(scenario, lambda: [work()]), self.expected
        if more and not result.findings:
            expected = replace(expected, reproductions=())
        kept = self.keep(result, expected)
        if kept.grade is Grade.ERROR:
            raise Trouble(kept.text)
        if kept.grade is Grade.EXPECTED:
            pytest.xfail(f"{kept.judgement.reason}: {kept.text}")
        if kept.grade is Grade.SKIPPED:
            pytest.skip(kept.judgement.detail)
        if kept.grade is not Grade.PASSED:
            pytest.fail(kept.text, pytrace=False)
        return result
