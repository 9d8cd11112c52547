"""`bisect`: which of a series of builds first differs from the oldest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from typing_extensions import Unpack

from pytest_arthook.api.commands import run_suite
from pytest_arthook.api.gate import Gate
from pytest_arthook.api.session import reporting
from pytest_arthook.api.sources import BuildSource, any_build, framework
from pytest_arthook.api.users_tests import run_on, selection
from pytest_arthook.builds.spec import BuildSpec, parse_builds
from pytest_arthook.comparison.series import find_boundary
from pytest_arthook.core.errors import ArthookError, BuildError, UsageError
from pytest_arthook.core.options import DEFAULT_TIMEOUT_S, Options, listed
from pytest_arthook.results.judge import Answer, Grade
from pytest_arthook.results.record import Record, Subject, trouble_record
from pytest_arthook.toolchain.versions import versions_in

# What a build's findings are told apart by. A signature can change with any edit.
_State = frozenset[tuple[str, str, str]]


@dataclass(frozen=True)
class BisectReport:
    # By name, from oldest to newest. Only those that were tried have records.
    builds: dict[str, tuple[Record, ...]]
    # The first build that differs from the oldest, and the last that does not.
    changed_in: str | None
    last_alike: str | None
    # They gave no answer, and the change may be in one of them.
    suspects: tuple[str, ...]
    # All that gave no answer.
    unanswered: tuple[str, ...]
    # Findings, as "scenario: method".
    appeared: tuple[str, ...]
    vanished: tuple[str, ...]
    problems: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.answer is Answer.GOOD

    @property
    def answer(self) -> Answer:
        """Good only if the one build that made the change was found."""
        is_found = self.changed_in is not None and not self.suspects and not self.problems
        return Answer.GOOD if is_found else Answer.NO_ANSWER


def bisect(
    builds: Sequence[BuildSource],
    *,
    scenarios: Sequence[str] | None = None,
    tests: Sequence[str | Path] | None = None,
    rivals: Sequence[str] | None = None,
    skip: Sequence[str] | None = None,
    timeout: float = DEFAULT_TIMEOUT_S,
    **options: Unpack[Options],
) -> BisectReport:
    """Takes builds from oldest to newest. `GROUP:ARTIFACT:FIRST..LAST` is a range of them."""

    def state_of(at: int) -> _State | None:
        name, before = specs[at].id, len(session.records)
        try:
            if chosen:
                run_on(session, specs[at], chosen, Gate(None, update=False))
            else:
                run_suite(session, specs[at], listed(scenarios), Gate(None, update=False))
        except ArthookError as error:
            # With the first build, other trouble is bad input. Later it must cost no result.
            if not (at or isinstance(error, BuildError)):
                raise
            subject = Subject(f"bisect[{name}]", "host", build=name)
            session.records.append(trouble_record(subject, "build", str(error)))
        tried[name] = tuple(session.records[before:])
        return state(name)

    def state(name: str) -> _State | None:
        """A test that failed on the oldest build, and did not run on this one, is not mended."""
        failed = {x.name for x in tried[names[0]] if x.result.findings and chosen}
        ran = {x.name for x in tried[name] if x.grade is not Grade.SKIPPED}
        return _state(tried[name]) if failed <= ran else None

    with reporting(options) as session:
        if (tests and scenarios) or ((rivals or skip) and not tests):
            raise UsageError(
                "bisect takes either --scenario, or --tests with any --rival and --skip"
            )
        chosen = selection(tests, rivals, skip, False, timeout) if tests else None
        specs = _specs_of(builds, any_build if tests else framework)
        names = [spec.id for spec in specs]
        tried: dict[str, tuple[Record, ...]] = dict.fromkeys(names, ())
        found = find_boundary(len(specs), state_of)
        session.records[:] = [each for records in tried.values() for each in records]
    changed_in = names[found.first_changed] if found and found.first_changed else None
    old, new = (state(name) or frozenset() for name in (names[0], changed_in or names[0]))
    return BisectReport(
        tried,
        changed_in,
        names[found.last_alike] if found else None,
        tuple(names[at] for at in found.unanswered) if found else (names[0],),
        tuple(name for name, records in tried.items() if records and state(name) is None),
        _spelled(new - old),
        _spelled(old - new),
        tuple(session.problems),
    )


def unfinished_bisect(records: Sequence[Record]) -> BisectReport:
    """Has the builds that were checked, and draws no conclusion."""
    names = dict.fromkeys(each.subject.build for each in records)
    tried = {name: tuple(x for x in records if x.subject.build == name) for name in names if name}
    return BisectReport(tried, None, None, (), (), (), (), ("interrupted",))


def _specs_of(builds: Sequence[BuildSource], read: Callable[[str], BuildSpec]) -> list[BuildSpec]:
    sources = [each for source in listed(builds) for each in versions_in(source)]
    for source in sources:
        read(source)
    specs = [replace(each, can_be_an_app=False) for each in parse_builds(sources, Path.cwd())]
    if len(specs) < 2:
        raise UsageError("bisect needs at least two builds, from oldest to newest")
    return specs


def _state(records: Sequence[Record]) -> _State | None:
    if any(x.result.doubts for x in records) or all(x.grade is Grade.SKIPPED for x in records):
        return None
    if any(x.grade.is_red and not x.result.findings for x in records):
        return None
    return frozenset(
        (x.subject.device, x.name, f.method) for x in records for f in x.result.findings
    )


def _spelled(state: _State) -> tuple[str, ...]:
    return tuple(sorted({f"{scenario}: {method}" for _, scenario, method in state}))
