"""Sorts findings into faults, so that one which shows in many victims or scenarios is told once."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from pytest_arthook.crashes.frames import JAVA_FRAME
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.known import plain
from pytest_arthook.results.outcome import Ending
from pytest_arthook.results.record import Record
from pytest_arthook.results.titles import own_frame

MIN_TURNS_OF_A_CYCLE = 100


@dataclass(frozen=True, eq=False)
class Sighting:
    record: Record
    finding: Finding

    @property
    def is_new(self) -> bool:
        """A known-findings file lacks it, so it is what fails the gate."""
        finding, window = self.finding, self.finding.window
        place = window and (window.victim, window.stage, window.rival)
        return any(
            (key.signature, key.method) == (plain(finding.ending.signature), plain(finding.method))
            and place == (key.window and (key.window.victim, key.window.stage, key.window.rival))
            for key in self.record.judgement.change.new
        )


# In the order of the records.
Fault = list[Sighting]


def faults_in(records: Iterable[Record]) -> list[Fault]:
    """A finding joins the first fault whose first finding it is like. No chain can join two."""
    faults: list[Fault] = []
    by_trait: dict[Hashable, int] = {}
    for record in records:
        for sighting in (Sighting(record, each) for each in record.result.findings):
            kind = record.subject.build, sighting.is_new
            like = [by_trait[kind, x] for x in _sought(sighting.finding) if (kind, x) in by_trait]
            if like:
                faults[min(like)].append(sighting)
                continue
            for trait in _traits(sighting.finding):
                by_trait.setdefault((kind, trait), len(faults))
            faults.append([sighting])
    return faults


def _sought(finding: Finding) -> Sequence[Hashable]:
    """Two windows that lie apart need two fixes, however alike they fail."""
    return list(_places(finding) if finding.window else _traits(finding))


def _traits(finding: Finding) -> Iterator[Hashable]:
    yield from _places(finding)
    ending, diagnosis = finding.ending, finding.ending.diagnosis
    # A note of several lines is a test of its own.
    tests = tuple(note for note in finding.notes if "\n" in note)
    if diagnosis and diagnosis.confidence == "high":
        yield diagnosis.name, tests
    if ending.crash and ending.crash.frames:
        yield ending.signature, ending.detail, diagnosis and diagnosis.name, tests
    else:
        yield ending.outcome, ending.detail, _origin(ending), tests


def _origin(ending: Ending) -> Hashable:
    """A stack can overflow in any frame of its cycle."""
    frames = Counter(JAVA_FRAME.findall(ending.java_stack))
    return frozenset(x for x in frames if frames[x] >= MIN_TURNS_OF_A_CYCLE) or own_frame(ending)


def _places(finding: Finding) -> Iterator[Hashable]:
    ending = finding.ending
    for site in finding.window.sites if finding.window else ():
        # Its id depends on which kinds of probe the build was given.
        place = site.class_name, site.method, site.line, site.offset, site.kind, site.target
        # A trampoline's differs by the hook that it serves, and its id does not.
        yield (
            site.id if site.is_generated else place,
            ending.diagnosis.name if ending.diagnosis else ending.signature,
        )
