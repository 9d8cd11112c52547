"""One pytest run that uses the plugin: its settings, its rig, and which tests run where."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from types import ModuleType

import pytest

from pytest_arthook.agent.victims import victim_names
from pytest_arthook.api.excerpts import require_readable_sources
from pytest_arthook.core import progress
from pytest_arthook.core.cache import one_run
from pytest_arthook.core.errors import ArthookError, host_errors
from pytest_arthook.core.options import listed, paths_of
from pytest_arthook.core.registry import Registry
from pytest_arthook.core.signals import ended_like_ctrl_c
from pytest_arthook.core.text import printable
from pytest_arthook.plugin.cases import Cases
from pytest_arthook.plugin.distribution import Distribution
from pytest_arthook.plugin.java_tests import JavaTests
from pytest_arthook.plugin.phases import Phases
from pytest_arthook.plugin.reporting import Reporting
from pytest_arthook.plugin.settings import options_of, settings_of
from pytest_arthook.plugin.shortening import Shortening
from pytest_arthook.plugin.trial import Trial
from pytest_arthook.results.known import Key
from pytest_arthook.results.rivals import Rival
from pytest_arthook.rig.known_file import read_known, require_names
from pytest_arthook.rig.plan import make_plan
from pytest_arthook.rig.registry import load_registry
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.settings import Settings
from pytest_arthook.rig.slots import cores
from pytest_arthook.scenarios.catalogue import scenario_names
from pytest_arthook.users_code.request import Request, rivals_asked

_RUN = pytest.StashKey["Run"]()
_TRIAL = pytest.StashKey[Trial]()


@contextmanager
def as_usage_error() -> Iterator[None]:
    try:
        with host_errors():
            yield
    except ArthookError as error:
        raise pytest.UsageError(printable(str(error))) from None


class Run:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.options = options_of(config)
        self._cleanup = ExitStack()
        self._has_shown_header = False
        config.add_cleanup(self._cleanup.close)
        self._cleanup.enter_context(one_run())
        self._cleanup.enter_context(ended_like_ctrl_c())
        self._cleanup.enter_context(progress.shown_by(self._say))
        self._distribution = Distribution(config, lambda: self.rig)
        self._cases = Cases(config, lambda: self.rig, self._check_known)
        with as_usage_error():
            self.reporting = Reporting(config, self.options)
        for plugin in (self, self._distribution, self._cases, self.reporting, Phases(self.trial)):
            config.pluginmanager.register(plugin)
        config.pluginmanager.register(Shortening(Path(self.options["results"])))

    @classmethod
    def of(cls, config: pytest.Config) -> "Run":
        if _RUN not in config.stash:
            config.stash[_RUN] = cls(config)
        return config.stash[_RUN]

    @cached_property
    def rig(self) -> Rig:
        with as_usage_error():
            settings, slots = self._settings, self._distribution.given_slots
            plan = make_plan(settings, self.registry, slots)
            worker = vars(self.config)["workerinput"]["workerid"] if slots else ""
            rig = Rig(settings, self.registry, plan, worker)
        self._cleanup.callback(rig.close)
        return rig

    @cached_property
    def known(self) -> set[Key] | None:
        path = self.options["known"]
        with as_usage_error():
            return read_known(Path(path)) if path else None

    @property
    def workers_wanted(self) -> int:
        """One for each phone. Labs that share their tests get one for each core."""
        slots = self.rig.plan.slots
        labs = sum(bool(slot.lab) for slot in slots)
        more = max(0, cores() - labs) if labs and self.options["share"] else 0
        return len(slots) + more

    def start(self) -> None:
        """What is wrong with the options is said before any test runs."""
        self.known  # noqa: B018
        with as_usage_error():
            require_readable_sources(self.options)
            if wanted := self.options["scenarios"]:
                scenario_names(self.registry, wanted)
            rivals = rivals_asked(self.options["rivals"], (Rival.GC,))
            self._distribution.prepare()
            if paths := paths_of(self.options["tests"]):
                skip, timeout_s = listed(self.options["skip"]), self.options["timeout"]
                request = Request(rivals, skip, self.known is not None, timeout_s=timeout_s)
                tests = JavaTests(
                    self.config, lambda: self.rig, self.trial, self._cases, paths, request
                )
                tests.listing  # noqa: B018
                self.config.pluginmanager.register(tests)

    def parametrize(self, metafunc: pytest.Metafunc) -> None:
        self._cases.parametrize(metafunc)

    def trial(self, item: pytest.Item) -> Trial:
        if _TRIAL not in item.stash:
            item.stash[_TRIAL] = Trial(item, self.rig, self.known)
        return item.stash[_TRIAL]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """A test that is run again starts afresh."""
        if _TRIAL in item.stash:
            del item.stash[_TRIAL]

    def pytest_plugin_registered(self, plugin: object) -> None:
        """A conftest.py may implement arthook's hooks too."""
        if isinstance(plugin, ModuleType) and plugin.__name__.endswith("conftest"):
            with as_usage_error():
                self.registry.register(plugin)

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        """Not left to the config's clean-up: xdist gives a worker only seconds for that."""
        if "rig" in vars(self):
            self.rig.close()

    def pytest_report_header(self) -> list[str]:
        self._has_shown_header = True
        return list(map(printable, self.rig.plan.header()))

    def pytest_report_collectionfinish(self) -> list[str]:
        """With no option given, the header came before a test showed that the plugin is in use."""
        is_due = not self._has_shown_header and (
            self.config.get_verbosity() >= 0 or self.rig.plan.note
        )
        return self.pytest_report_header() if is_due else []

    @cached_property
    def registry(self) -> Registry:
        return load_registry(paths_of(self.options["plugins"]), self._settings.project)

    @cached_property
    def _settings(self) -> Settings:
        return settings_of(self.config)

    def _check_known(self) -> None:
        """Once every conftest.py has been read, as one may add a scenario or a victim."""
        if self.known and (path := self.options["known"]):
            names = scenario_names(self.registry), victim_names(self.registry)
            require_names(Path(path), self.known, *names)

    def _say(self, line: str) -> None:
        capture = self.config.pluginmanager.getplugin("capturemanager")
        with capture.global_and_fixture_disabled() if capture else nullcontext():
            print(printable(line), file=sys.stderr, flush=True)
