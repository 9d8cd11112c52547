"""Known findings, with which only a change in the findings fails."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.result import Result
from pytest_arthook.results.rivals import Rival, Stage


@dataclass(frozen=True)
class WindowKey:
    victim: str
    stage: Stage
    rival: Rival = Rival.GC
    # Tells apart the windows of one method that fail alike.
    nth: int = 1

    def __str__(self) -> str:
        rival = "" if self.rival is Rival.GC else f", against {self.rival.value}"
        nth = f", window {self.nth}" if self.nth > 1 else ""
        return f"{self.victim} victim, {self.stage.value}{rival}{nth}"


@dataclass(frozen=True)
class Key:
    scenario: str
    signature: str
    method: str
    # An entry with none, as all of format 1 are, stands for every window that fits the rest.
    window: WindowKey | None = None

    def __str__(self) -> str:
        window = f" ({self.window})" if self.window else ""
        return f"{self.scenario}: {self.signature} at {self.method}{window}"

    def covers(self, found: "Key") -> bool:
        return self in (found, replace(found, window=None))

    @property
    def can_be_known(self) -> bool:
        """Else a build that does not even start would pass the gate."""
        return self.signature != Outcome.FAILED_TO_START.value


@dataclass(frozen=True)
class Change:
    new: tuple[Key, ...] = ()
    vanished: tuple[Key, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.new or self.vanished)

    def lines(self) -> list[str]:
        return [f"new finding: {key}" for key in self.new] + [
            f"known finding has vanished, so take it off the list: {key}" for key in self.vanished
        ]


def plain(text: str) -> str:
    """A paste from a web page can have other spaces."""
    return " ".join(text.split())


def keys_of(result: Result) -> list[Key]:
    return list(dict.fromkeys(_keys(result)))


def change_in(result: Result, known: Collection[Key]) -> Change:
    found = keys_of(result)
    new = [
        key for key in found if not (key.can_be_known and any(each.covers(key) for each in known))
    ]
    vanished = [
        key for key in known if _looked_for(key, result) and not any(map(key.covers, found))
    ]
    return Change(tuple(new), tuple(sorted(vanished, key=str)))


def successors(key: Key, results: Iterable[Result]) -> list[Key]:
    """What stands in a file in place of `key` after these results: nothing, if it has vanished."""
    own = [result for result in results if result.scenario == key.scenario]
    if not own or not all(_looked_for(key, result) for result in own):
        return [key]
    return list(dict.fromkeys(each for one in own for each in keys_of(one) if key.covers(each)))


def _keys(result: Result) -> Iterator[Key]:
    seen: Counter[Key] = Counter()
    for finding in result.findings:
        key = Key(plain(result.scenario), plain(finding.ending.signature), plain(finding.method))
        if window := finding.window:
            first = WindowKey(window.victim, window.stage, window.rival)
            seen[key := replace(key, window=first)] += 1
            key = replace(key, window=replace(first, nth=seen[key]))
        yield key


def _looked_for(key: Key, result: Result) -> bool:
    scope = result.scope
    if key.scenario != result.scenario or result.doubts or result.skip_reason is not None:
        return False
    if key.window:
        return (key.window.victim, key.window.stage, key.window.rival) in scope.swept
    return not scope.is_narrowed and key.method not in scope.left_out
