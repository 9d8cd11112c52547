"""One test on one device with one build: what it is given, and the judging of what it finds."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from pytest_arthook.builds.apk import Apk
from pytest_arthook.builds.build import Build
from pytest_arthook.core.config import find_config
from pytest_arthook.core.errors import DeviceLost, UsageError
from pytest_arthook.devices.app import App, installed
from pytest_arthook.devices.device import Device
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.devices.ui import LazyUi
from pytest_arthook.plugin.cases import Case, case_of
from pytest_arthook.plugin.markers import (
    ReproducesMarker,
    StressMarker,
    reproduces_markers,
    stress_marker,
)
from pytest_arthook.reports.record import Record, Subject, make_record
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.slots import Slot
from pytest_arthook.stress import user_main
from pytest_arthook.stress.app_faults import app_faults
from pytest_arthook.stress.known import Key, change_in
from pytest_arthook.stress.moving_gc import StressFigures, stress_calls
from pytest_arthook.stress.outcome import Outcome
from pytest_arthook.stress.result import Result
from pytest_arthook.stress.sweep import SCENARIO as MOVING_GC
from pytest_arthook.stress.target import Target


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
    def __init__(self, item: pytest.Item, rig: Rig, results: Path, known: set[Key] | None) -> None:
        self.item = item
        self.rig = rig
        self.case = case_of(item) or Case()
        self.build = self.case.build
        self.figures: StressFigures | None = None
        self.record: Record | None = None
        self.app: App | None = None
        self._results = results
        self._known = known
        self._started = time.monotonic()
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
        return self.rig.log(self.slot)

    @cached_property
    def device(self) -> Device:
        """The log starts with it, before the test can start any process."""
        self.log  # noqa: B018
        return self.rig.device(self.slot)

    @cached_property
    def target(self) -> Target:
        if not isinstance(self.build, Build):
            raise UsageError("this test needs a hook framework's AAR, not an APK")
        return self.rig.target(self.slot, self.build, self.log)

    @property
    def subject(self) -> Subject:
        slot = vars(self).get("slot") or next(iter(self.case.slots), None)
        build = (self.build.id, self.build.digest) if self.build else (None, None)
        return Subject(
            self.item.nodeid, slot.name if slot else "host", slot.info if slot else None, *build
        )

    def all_devices(self) -> list[Device]:
        self.rig.lease_all()
        return [self.rig.device(slot) for slot in self.rig.plan.slots]

    def stress_figures(self) -> Any:
        if stress_marker(self.item) is None:
            raise UsageError("name `stress` among the test's arguments, so that it runs")
        return _LateFigures(self)

    def run_stress(self, marker: StressMarker) -> None:
        target = self.target.prepared(probed=marker.probes).within(marker.timeout)
        result = stress_calls(target, marker.load(), probes=marker.probes)
        self.judge(result)
        self.figures = StressFigures.of(result)

    def run_main(
        self, source: str | Path, *arguments: object, timeout: float = user_main.DEFAULT_TIMEOUT_S
    ) -> str:
        """A relative path is taken from the test's own folder."""
        path = self.item.path.parent / source
        result = user_main.run_main(self.target, path, list(map(str, arguments)), timeout)
        self.judge(result)
        return result.output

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

    def judge_app(self, app: App, *, body_failed: bool) -> None:
        folder = self.subject.folder(self._results)
        result = app_faults(
            app, self.log, self.rig.knowledge, self.rig.symbols, folder, body_failed=body_failed
        )
        if result.findings or not body_failed:
            self.judge(result)
        else:
            self.keep(result)

    def keep(self, result: Result) -> Record:
        self.record = make_record(
            self.subject, result, self._results, time.monotonic() - self._started
        )
        return self.record

    def judge(self, result: Result) -> None:
        """Returns only if the result is a pass."""
        record = self.keep(result)
        text = record["text"]
        if result.outcome is Outcome.DEVICE_LOST:
            raise DeviceLost(self.subject.device, text)
        if expectations := self.expectations():
            if any(each.is_met_by(finding) for each in expectations for finding in result.findings):
                pytest.xfail(f"reproduced: {text}")
            if result.outcome is not Outcome.PASSED:
                pytest.fail(f"{self.not_reproduced()}\n\n{text}", pytrace=False)
        if self._known is not None:
            if change := change_in(record, self._known):
                pytest.fail("\n".join([*change.lines(), "", text]), pytrace=False)
            if result.findings and not result.doubts:
                pytest.xfail(f"known: {text}")
        if result.outcome is Outcome.SKIPPED and result.scenario != MOVING_GC:
            pytest.skip(result.detail)
        if result.outcome is not Outcome.PASSED:
            pytest.fail(text, pytrace=False)

    def expectations(self) -> list[ReproducesMarker]:
        def is_meant(selector: str) -> bool:
            aliases = find_config(self.rig.settings.project).aliases
            return bool(self.case.slots) and self.slot.is_meant_by(selector, aliases)

        return [
            marker
            for marker in reproduces_markers(self.item)
            if self.build and marker.build == self.build.name
            if not marker.selectors or any(map(is_meant, marker.selectors))
        ]

    def not_reproduced(self) -> str:
        wanted = " or ".join(str(each.signature or "a fault") for each in self.expectations())
        return f"not reproduced: {self.subject.build} did not show {wanted} under provocation"
