"""Runs each test once for each device and build that it needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pytest

from pytest_arthook.agent.victims import victim_classes
from pytest_arthook.builds.adapters import NoAdapter
from pytest_arthook.builds.apk import Apk
from pytest_arthook.builds.build import Build
from pytest_arthook.core.config import find_config
from pytest_arthook.core.errors import UsageError
from pytest_arthook.devices import selectors
from pytest_arthook.plugin.late_markers import ADVICE, STRESS_MARKERS
from pytest_arthook.plugin.markers import interleave_markers, reproduces_markers, stress_marker
from pytest_arthook.plugin.short_names import borrows_device
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.slots import Slot, by_kind

PARAMETER = "arthook_case"


@dataclass(frozen=True)
class Case:
    # The test runs on any one of these. There are several only with --arthook-share.
    slots: Sequence[Slot] = ()
    build: Build | Apk | None = None

    @property
    def id(self) -> str:
        return "-".join(
            [*(slot.name for slot in self.slots[:1]), *([self.build.id] if self.build else [])]
        )


# For an item that is no Python test, and so has no parameters.
CASE = pytest.StashKey[Case]()


def case_of(item: pytest.Item) -> Case | None:
    case: Case | None = getattr(getattr(item, "callspec", None), "params", {}).get(PARAMETER)
    return case or item.stash.get(CASE, None)


class Cases:
    def __init__(
        self, config: pytest.Config, rig: Callable[[], Rig], check_options: Callable[[], None]
    ) -> None:
        self._check_options = check_options
        self._config = config
        self._rig = rig
        self._problems: dict[str, None] = {}

    def parametrize(self, metafunc: pytest.Metafunc) -> None:
        """Raising here would be one collection error, with a traceback, for each file."""
        try:
            if not self._problems and (cases := self._cases(metafunc)):
                metafunc.fixturenames.append(PARAMETER)
                metafunc.parametrize(PARAMETER, [self._parameter(case) for case in cases])
        except UsageError as error:
            self._problems[f"{metafunc.definition.nodeid}: {error}"] = None
        except pytest.UsageError as error:
            self._problems[str(error)] = None

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        try:
            if self._problems:
                raise UsageError("\n".join(self._problems))
            self._check_options()
            for item in items:
                self._check(item)
        except UsageError as error:
            if not hasattr(self._config, "workerinput"):
                raise pytest.UsageError(str(error)) from None
            # From a worker, a usage error would reach the user as an internal one.
            report = pytest.CollectReport("arthook", "failed", str(error), [])
            self._config.hook.pytest_collectreport(report=report)
            items.clear()

    def _cases(self, metafunc: pytest.Metafunc) -> list[Case]:
        names, plan = set(metafunc.fixturenames), self._rig().plan
        is_stressed = any(map(metafunc.definition.get_closest_marker, STRESS_MARKERS))
        needs_device = is_stressed or "arthook_device" in names or borrows_device(metafunc)
        builds: Sequence[Build | Apk | None] = [None]
        if "arthook_app" in names:
            builds = plan.apks
        elif is_stressed or "arthook_build" in names:
            builds = plan.builds or (() if is_stressed else plan.apks)
        if not needs_device and builds == [None]:
            return []
        # With none, the test stays, so that it can be deselected; `_check` refuses to run it.
        groups = self._groups() if needs_device else [()]
        return [Case(slots, build) for slots in groups for build in builds or [None]]

    def _groups(self) -> Sequence[Sequence[Slot]]:
        slots = self._rig().plan.slots
        return by_kind(slots) if self._rig().settings.options["share"] else [[x] for x in slots]

    def of_every_build(self) -> list[Case]:
        return [Case(slots, build) for slots in self._groups() for build in self._rig().plan.builds]

    def _parameter(self, case: Case) -> object:
        return pytest.param(case, id=case.id, marks=self.marks_of(case))

    def marks_of(self, case: Case) -> list[pytest.MarkDecorator]:
        """xdist keeps a group on one worker. Of a lab that is shared, each has its own."""
        is_alone = len(case.slots) == 1 and not (
            case.slots[0].lab and self._rig().settings.options["share"]
        )
        is_pinned = is_alone and self._config.pluginmanager.has_plugin("xdist")
        return [pytest.mark.xdist_group(case.slots[0].name)] if is_pinned else []

    def _check(self, item: pytest.Item) -> None:
        try:
            self._check_markers(item, case_of(item))
        except (UsageError, NoAdapter) as error:
            raise UsageError(f"{item.nodeid}: {error}") from error

    def _check_markers(self, item: pytest.Item, case: Case | None) -> None:
        names = getattr(item, "fixturenames", ())
        stress = stress_marker(item)
        victims = [str(each.victim) for each in interleave_markers(item)]
        victims += [str(stress.victim)] if stress else []
        if victims and not (case and case.slots and (case.build or not self._rig().plan.builds)):
            raise UsageError(f"{STRESS_MARKERS[not stress]} came too late: {ADVICE}")
        victim_classes(self._rig().registry, victims)
        if case and case.build is None and (victims or "arthook_build" in names):
            example = "app.apk" if "arthook_app" in names else "my.aar, or --build sample:fixed"
            raise UsageError(f"it needs a build. Give --build {example}")
        if case and isinstance(case.build, Build) and (victims or "arthook_framework" in names):
            case.build.require_adapter()
        for expectation in reproduces_markers(item):
            plan = self._rig().plan
            built = [each.name for each in self._rig().settings.builds]
            if case is None or case.build is None:
                raise UsageError("reproduces needs a test that has a build")
            if expectation.build not in built:
                raise UsageError(
                    f"reproduces({expectation.build!r}) names no build; "
                    f"there are: {', '.join(built)}"
                )
            for selector in expectation.selectors:
                selectors.check(selector)
                plan.slots[0].is_meant_by(
                    selector, find_config(self._rig().settings.project).aliases
                )
