"""Does a command's work on every device at once, and writes its reports however it ends."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from pytest_arthook.agent.target import Target
from pytest_arthook.api.options import BuildSource, Options, framework, report_files, settings_of
from pytest_arthook.api.recording import attempt, record
from pytest_arthook.api.reports import Interrupted
from pytest_arthook.builds.spec import BuildSpec
from pytest_arthook.core import clock, progress
from pytest_arthook.core.errors import UsageError, host_errors
from pytest_arthook.core.text import printable
from pytest_arthook.results.judge import Expectation
from pytest_arthook.results.record import Record, Subject, unfinished_record
from pytest_arthook.results.result import CutShort, Result
from pytest_arthook.rig.plan import make_plan
from pytest_arthook.rig.registry import load_registry
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.settings import Settings
from pytest_arthook.rig.slots import Slot


@dataclass(frozen=True)
class Unit:
    """Work for each device, which gives a result for each of the run's builds."""

    scenario: str
    # With {} for the device and the build.
    test: str
    work: Callable[[Slot], list[Result]]
    expected: Sequence[Expectation]


@dataclass
class Session:
    options: Options
    records: list[Record] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @contextmanager
    def rig(self, builds: Sequence[BuildSpec]) -> Iterator[Rig]:
        with open_rig(settings_of(builds, self.options)) as rig:
            yield rig

    def perform(self, rig: Rig, units: Sequence[Unit]) -> None:
        rig.lease_all()
        rig.assemble_labs()
        slots, done = rig.plan.slots, dict[tuple[int, int], list[Record]]()
        workers = []
        for at, slot in enumerate(slots):
            # Each of its labs takes the next that is left.
            left = deque(((at, number), unit) for number, unit in enumerate(units))
            for copy in self._copies_of(slot, len(units), len(slots)):
                workers.append(partial(_work_through, rig, slot, copy, left, done))
        try:
            with ThreadPoolExecutor(len(workers)) as pool:
                try:
                    running = [pool.submit(each) for each in workers[1:]]
                    workers[0]()
                    for each in running:
                        each.result()
                finally:
                    rig.cancelled.set()
        finally:
            self.records += (each for key in sorted(done) for each in done[key])

    def _copies_of(self, slot: Slot, units: int, slots: int) -> list[Slot]:
        if (jobs := self.options.get("jobs")) is not None and jobs < 1:
            raise UsageError(f"--jobs must be at least 1, not {jobs}")
        count = min(units, jobs or len(os.sched_getaffinity(0)) // slots) if slot.lab else 1
        return [slot, *(replace(slot, name=f"{slot.name}+{more}") for more in range(1, count))]


@contextmanager
def reporting(options: Options) -> Iterator[Session]:
    files, session = report_files(options), Session(options)
    files.begin()
    try:
        with host_errors():
            yield session
    except BaseException as error:
        is_ctrl_c = isinstance(error, KeyboardInterrupt)
        session.records.append(unfinished_record("it was interrupted" if is_ctrl_c else str(error)))
        if is_ctrl_c:
            raise Interrupted(tuple(session.records)) from None
        raise
    finally:
        session.problems += files.write(session.records)


@contextmanager
def open_rig(settings: Settings) -> Iterator[Rig]:
    registry = load_registry(settings.plugins)
    plan = make_plan(settings, registry)
    for line in plan.header():
        progress.say(printable(line.removeprefix("arthook").lstrip(": ")))
    with closing(Rig(settings, registry, plan)) as rig:
        yield rig


@contextmanager
def open_target(device: str, build: BuildSource | None = None) -> Iterator[Target]:
    """A started device with a build, for code that launches the agent itself."""
    builds = [framework(build)] if build else []
    with open_rig(settings_of(builds, Options(devices=[device]))) as rig:
        rig.lease_all()
        yield rig.target(rig.plan.slots[0], next(iter(rig.plan.builds), None))


def _work_through(
    rig: Rig,
    slot: Slot,
    copy: Slot,
    left: deque[tuple[tuple[int, int], Unit]],
    done: dict[tuple[int, int], list[Record]],
) -> None:
    """The records name the slot, so that they do not depend on which of its copies did the work."""
    while not rig.cancelled.is_set():
        try:
            key, unit = left.popleft()
        except IndexError:
            return
        started = clock.now()
        try:
            results = attempt(unit.scenario, partial(unit.work, copy))
        except CutShort as cut:
            # Of a pair, it is not known whose it is.
            own = [cut.result] if len(rig.plan.builds) == 1 else []
            done[key] = _records(rig, slot, unit, own, started)
            raise
        done[key] = _records(rig, slot, unit, results, started)
        progress.say(printable(f"{unit.scenario} on {slot.name}: {done[key][-1].outcome}"))


def _records(
    rig: Rig, slot: Slot, unit: Unit, results: list[Result], started: float
) -> list[Record]:
    """Trouble gives one result, which goes on the last build, as a pair's verdict does."""
    records = []
    for at in range(-len(results), 0):
        build = rig.plan.builds[at]
        test = unit.test.replace("{}", f"{slot.name}-{build.id}")
        subject = Subject(test, slot.name, slot.info, build.id, build.digest)
        records.append(
            record(subject, results[at], unit.expected[at], rig.settings.results, started)
        )
    return records
