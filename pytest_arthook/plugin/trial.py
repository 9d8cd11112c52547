"""One test on one device with one build: what it is given, and the record of what it finds."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import pytest

from pytest_arthook.agent.target import Target
from pytest_arthook.api.excerpts import add_excerpts
from pytest_arthook.api.recording import attempt, record
from pytest_arthook.builds.build import Build
from pytest_arthook.core import clock
from pytest_arthook.core.config import find_config
from pytest_arthook.core.errors import ArthookError, UsageError, host_errors
from pytest_arthook.devices.app import App
from pytest_arthook.devices.device import Device
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.plugin.cases import Case, case_of
from pytest_arthook.plugin.markers import (
    reproduces_markers,
)
from pytest_arthook.results.judge import Expectation, Grade, Reproduction
from pytest_arthook.results.known import Key
from pytest_arthook.results.record import Record, Subject
from pytest_arthook.results.result import Result
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.slots import Slot
from pytest_arthook.scenarios.moving_gc import StressFigures


class Trouble(ArthookError):
    """Ends a test as an error, not as a failure."""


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
        self.known = known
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
        return Expectation(self.known, reproductions)

    def all_devices(self) -> list[Device]:
        self.rig.lease_all()
        return [self.rig.device(slot) for slot in self.rig.plan.slots]

    def keep(self, result: Result, expected: Expectation) -> Record:
        results = self.rig.settings.results
        if result.windows:
            add_excerpts(result, self.rig, self.slot, self.framework)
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
