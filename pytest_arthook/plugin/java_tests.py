"""Collects a user's JUnit tests as items, one for each test, device and build."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import astuple
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from pytest_arthook.builds.build import Build
from pytest_arthook.builds.junit_suite import no_tests
from pytest_arthook.core.errors import UsageError
from pytest_arthook.plugin.cases import CASE, Case, Cases
from pytest_arthook.plugin.trial import Trial
from pytest_arthook.results.result import Result
from pytest_arthook.rig.rig import Rig
from pytest_arthook.users_code.junit import JUnitRun
from pytest_arthook.users_code.plain import JavaTest
from pytest_arthook.users_code.request import Request

_LISTING = "arthook_java_tests"


class _Item(pytest.Item):
    test: JavaTest
    body: Callable[["_Item"], None]

    def runtest(self) -> None:
        self.body(self)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.config.rootpath, None, self.nodeid


class _Class(pytest.Collector):
    items: Callable[["_Class"], Iterator[_Item]]

    def collect(self) -> Iterator[_Item]:
        return self.items(self)


class JavaTests:
    def __init__(
        self,
        config: pytest.Config,
        rig: Callable[[], Rig],
        trial_of: Callable[[pytest.Item], Trial],
        cases: Cases,
        paths: Sequence[Path],
        request: Request,
    ) -> None:
        self._config, self._rig, self._trial_of, self._cases = config, rig, trial_of, cases
        self._paths, self._request = paths, request
        # By device, build and class. A class's tests run plain together, as under Gradle.
        self._runs: dict[tuple[str, str, int], JUnitRun] = {}

    @cached_property
    def listing(self) -> dict[str, list[JavaTest]]:
        """By the case's id. Only a device can list them, and under xdist the controller asks it."""
        if given := getattr(self._config, "workerinput", {}).get(_LISTING):
            return {case: [JavaTest(*each) for each in tests] for case, tests in given.items()}
        rig = self._rig()
        if not rig.plan.builds:
            raise UsageError("the JUnit tests need a build. Give --build my.aar")
        rig.lease_all()
        listing = {}
        for case in self._cases.of_every_build():
            assert isinstance(case.build, Build)
            self._request.fitted(case.build)
            run = JUnitRun(rig.target(case.slots[0], case.build), self._paths, self._request)
            listing[case.id] = run.listed()
        if not any(listing.values()):
            raise no_tests(self._paths)
        return listing

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[_LISTING] = {k: list(map(astuple, v)) for k, v in self.listing.items()}

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            tests = (test for each in self.listing.values() for test in each)
            for name in dict.fromkeys(each.name.partition("#")[0] for each in tests):
                node = _Class.from_parent(collector, name=name, nodeid=name)
                node.items = self._items
                report.result.append(node)
        return report

    def _items(self, parent: _Class) -> Iterator[_Item]:
        for case in self._cases.of_every_build():
            # A suite has the same tests as their classes.
            for test in {each.name: each for each in self.listing[case.id]}.values():
                owner, _, method = test.name.partition("#")
                if owner == parent.name:
                    name = f"{method or 'all'}[{case.id}]"
                    item = _Item.from_parent(parent, name=name, nodeid=f"{owner}::{name}")
                    item.test, item.body, item.stash[CASE] = test, self._run, case
                    for mark in self._cases.marks_of(case):
                        item.add_marker(mark)
                    yield item

    def _run(self, item: _Item) -> None:
        trial = self._trial_of(item)
        trial.require_pass(item.test.name, lambda: self._result(trial, item))

    def _result(self, trial: Trial, item: _Item) -> Result:
        test, case = item.test, item.stash[CASE]
        if (key := (trial.slot.name, case.id, test.class_number)) not in self._runs:
            run = JUnitRun(trial.target, self._paths, self._request)
            run.run_plain(_selected(item.session, case, test.class_number))
            self._runs[key] = run
        run = self._runs[key]
        return run.result(run.name_of(test), lambda: trial.target)


def _selected(session: pytest.Session, case: Case, class_number: int) -> list[JavaTest]:
    items = (x for x in session.items if isinstance(x, _Item) and x.stash[CASE].id == case.id)
    return [each.test for each in items if each.test.class_number == class_number]
