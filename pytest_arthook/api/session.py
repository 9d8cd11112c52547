"""Does a command's work on every device at once, and writes its reports however it ends."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from pytest_arthook.agent.target import Target
from pytest_arthook.api.excerpts import add_excerpts, require_readable_sources
from pytest_arthook.api.recording import attempt, record
from pytest_arthook.api.reports import Interrupted
from pytest_arthook.api.sources import BuildSource, framework
from pytest_arthook.builds.spec import BuildSpec
from pytest_arthook.core import clock, progress
from pytest_arthook.core.cache import one_run
from pytest_arthook.core.errors import UsageError, host_errors
from pytest_arthook.core.options import AllOptions, Options, completed, paths_of
from pytest_arthook.core.text import printable
from pytest_arthook.reports.files import asked_for, begin_reports, write_reports
from pytest_arthook.results.judge import Expectation
from pytest_arthook.results.record import Record, Subject, unfinished_record
from pytest_arthook.results.result import CutShort, Result
from pytest_arthook.rig.plan import make_plan
from pytest_arthook.rig.registry import load_registry
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.settings import Settings
from pytest_arthook.rig.slots import Slot, by_kind, cores
from pytest_arthook.rig.worker_pool import WorkerPool


@dataclass(frozen=True)
class Unit:
    """Work for each device, which gives a result for each of the run's builds, or none at all."""

    scenario: str
    # With {} for the device and the build.
    test: str
    work: Callable[[Slot], list[Result]]
    expected: Sequence[Expectation]


@dataclass
class Session:
    options: AllOptions
    records: list[Record] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    # It waits for the user, who can attend to only one VM.
    is_attended: bool = False

    @contextmanager
    def rig(self, builds: Sequence[BuildSpec], *, needs_adapter: bool = True) -> Iterator[Rig]:
        with open_rig(Settings(self.options, tuple(builds))) as rig:
            if self.is_attended and len(rig.plan.slots) > 1:
                raise UsageError("--hold takes one device; choose it with --device")
            for build in rig.plan.builds if needs_adapter else ():
                build.require_adapter()
            yield rig

    def group_of(self, worker: Slot) -> object:
        """The same for the workers that share one device's units."""
        return worker.kind if self.options["share"] else worker.name.partition("+")[0]

    def perform(self, rig: Rig, units: Sequence[Unit]) -> None:
        rig.cancelled.clear()
        rig.lease_all()
        rig.assemble_labs()
        groups = by_kind(rig.plan.slots) if self.options["share"] else [[x] for x in rig.plan.slots]
        done: list[list[Record]] = []
        threads: list[Callable[[], None]] = []
        for group in groups:
            jobs = []
            for unit in units:
                done.append([])
                jobs.append(partial(_do, rig, unit, group, done[-1]))
            pool = WorkerPool(self._workers_of(group, len(groups)), jobs, rig.cancelled)
            rig.pools.update((worker.name, pool) for worker in pool.workers)
            threads += (partial(pool.serve, number) for number in range(len(pool.workers)))
        try:
            with ThreadPoolExecutor(len(threads)) as executor:
                running: list[Future[None]] = []
                try:
                    running += map(executor.submit, threads[1:])
                    threads[0]()
                    for each in running:
                        each.result()
                except KeyboardInterrupt:
                    rig.cancelled.set()
                    # Another thread's error cancels this one in the same way as Ctrl-C does.
                    for each in running:
                        if isinstance(error := each.exception(), Exception):
                            raise error from None
                    raise
                finally:
                    rig.cancelled.set()
        finally:
            self.records += (each for records in done for each in records)

    def _workers_of(self, group: Sequence[Slot], groups: int) -> Sequence[Slot]:
        """A lab has copies, each of which is started only once there is work for it."""
        first, count = group[0], self.options["jobs"] or cores() // groups
        copies = (replace(first, name=f"{first.name}+{more}") for more in range(1, count))
        return [first, *copies] if first.lab and not self.is_attended else group


@contextmanager
def reporting(options: Options, known: str | Path | None = None) -> Iterator[Session]:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    session = Session(completed({**options, "known": known}))
    files = asked_for(session.options)
    begin_reports(files, session.options)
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
        session.problems += write_reports(files, session.records)


@contextmanager
def open_rig(settings: Settings) -> Iterator[Rig]:
    with one_run():
        require_readable_sources(settings.options)
        registry = load_registry(paths_of(settings.options["plugins"]))
        plan = make_plan(settings, registry)
        for line in plan.header():
            progress.say(printable(line.removeprefix("arthook").lstrip(": ")))
        with closing(Rig(settings, registry, plan)) as rig:
            yield rig


@contextmanager
def open_target(device: str, build: BuildSource | None = None) -> Iterator[Target]:
    """A started device with a build, for code that launches the agent itself."""
    builds = (framework(build),) if build else ()
    with open_rig(Settings(completed({"devices": device}), builds)) as rig:
        rig.lease_all()
        yield rig.target(rig.plan.slots[0], next(iter(rig.plan.builds), None))


def _do(rig: Rig, unit: Unit, group: Sequence[Slot], done: list[Record], worker: Slot) -> None:
    """The records name the group's first device, so that they do not depend on the split."""
    slot, started = group[0], clock.now()
    try:
        results = attempt(unit.scenario, partial(unit.work, worker))
    except CutShort as cut:
        # Of a pair, it is not known whose it is.
        done += _records(
            rig, slot, unit, [cut.result] if len(rig.plan.builds) == 1 else [], started
        )
        raise
    if not results:
        return
    if len(group) > 1:
        results[-1].notes.append(f"shared among {', '.join(each.name for each in group)}")
    try:
        for result, build in zip(reversed(results), reversed(rig.plan.builds), strict=False):
            add_excerpts(result, rig, slot, build)
    finally:
        # Ctrl-C while Maven is asked for the sources must cost no result.
        done += _records(rig, slot, unit, results, started)
    progress.say(printable(f"{unit.scenario} on {slot.name}: {done[-1].outcome}"))


def _records(
    rig: Rig, slot: Slot, unit: Unit, results: list[Result], started: float
) -> list[Record]:
    """Trouble gives one result, which goes on the last build, as a pair's verdict does."""
    records = []
    for at in range(-len(results), 0):
        build = rig.plan.builds[at]
        test = f"{slot.name}-{build.id}".join(unit.test.rsplit("{}", 1))
        subject = Subject(test, slot.name, slot.info, build.id, build.digest)
        records.append(
            record(subject, results[at], unit.expected[at], rig.settings.results, started)
        )
    return records
