"""A user's JUnit tests on one build and one device: plain first, and then against the rivals."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pytest_arthook.agent.target import Target
from pytest_arthook.builds.build import Probes
from pytest_arthook.builds.junit_suite import class_names, compile_tests
from pytest_arthook.engine.catalog import skipping
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.result import HAMMER, Result, Scope
from pytest_arthook.users_code.plain import JavaTest, PlainOutcome, run_plain
from pytest_arthook.users_code.racing import race
from pytest_arthook.users_code.request import NONE, Request
from pytest_arthook.users_code.stacks import trimmed
from pytest_arthook.users_code.workload import UsersCode

# The `method` of a finding that needed no rival.
PLAIN = "plain"
_NOT_RUN = Ending(Outcome.INCONCLUSIVE, "JUnit did not run it")


class JUnitRun:
    def __init__(self, target: Target, paths: Sequence[Path], request: Request) -> None:
        build = target.framework.without_adapter().observed()
        self._target, self._paths, self._request = replace(target, build=build), paths, request
        self._program = compile_tests(paths, build)
        self._outcomes: list[PlainOutcome] = []

    def listed(self) -> list[JavaTest]:
        """A test that a suite runs too is there twice."""
        listing = run_plain(self._target, self._program, self._request.timeout_s, only_lists=True)
        return [each.test for each in listing]

    def run_plain(self, chosen: Collection[JavaTest] | None = None) -> list[str]:
        """Runs those, with the tests that they may build on, and gives the names of those."""
        wanted = None if chosen is None else [x for y in chosen for x in self._needed_for(y)]
        if any(each.place < 0 for each in wanted or ()):
            # It is no test but a class that could not be listed, which only a whole run meets.
            wanted = None
        self._outcomes = run_plain(self._target, self._program, self._request.timeout_s, wanted)
        classes = {each.class_number for each in wanted or ()}
        names = (
            each.test.name
            for each in self._outcomes
            if chosen is None
            or any(_is_same(each.test, other) for other in chosen)
            or (each.ending and classes and each.test.class_number not in classes)
        )
        return list(dict.fromkeys(names))

    def name_of(self, test: JavaTest) -> str:
        """In the plain run, where a parameter may have printed itself in another way."""
        return next((x.test.name for x in self._outcomes if _is_same(x.test, test)), test.name)

    def result(self, name: str, target: Callable[[], Target]) -> Result:
        """`target` is the device on which to race it, which is started only if need be."""
        runs = [each for each in self._outcomes if each.test.name == name]
        if not runs:
            return Result(
                name, doubts=[f"this test was not listed with {self._target.framework.id}"]
            )
        outcome = max([each for each in runs if each.ending] or runs, key=_badness)
        ending, result = outcome.ending or _NOT_RUN, Result(name, scope=Scope(left_out={HAMMER}))
        title = f"the test {name.rpartition('#')[0].rpartition('.')[2]}.{name.rpartition('#')[2]}"
        title = title if "#" in name else name
        replay = partial(self._replay, name)
        provocation, words = f"{title}, with no rival", ["--rival", NONE]
        result.add(Finding(trimmed(ending), PLAIN, provocation, replay(words), provoked=False))
        if idle := ", ".join(sorted(set(outcome.idle_hooks))):
            result.notes.append(f"hooked, but its callback never ran: {idle}")
        if ending.outcome is not Outcome.PASSED:
            return result
        result.evidence["plain_ms"] = round(outcome.seconds * 1000)
        if not self._request.rivals:
            result.doubts += self._unobserved()
            return result
        java_class, ways = "arthook.junit.OneTest", self._ways(outcome.test)
        code = UsersCode(title, self._program, java_class, ways, outcome.seconds, replay)
        return race(target(), code, self._request, result)

    def _unobserved(self) -> list[str]:
        """With a rival, the sweep says the same of its probes."""
        names = self._target.framework.unprobed_classes(Probes.NONE)
        names = [each for each in names if not skipping(each, self._request.skip)]
        if not names or self._target.options["trust_hammer"]:
            return []
        return [f"a swallowed exception would go unseen in dex that takes no probe: {names[0]}"]

    def _needed_for(self, test: JavaTest) -> list[JavaTest]:
        """A replay must not depend on which tests the first run had."""
        has_all = test.has_declared_order or self._request.site is not None
        return [*(replace(test, place=x) for x in range(test.place) if has_all), test]

    def _ways(self, test: JavaTest) -> list[dict[str, str]]:
        """Alone, or after those before it in its class."""
        before = [
            each.test.place
            for each in self._outcomes
            if each.test.class_number == test.class_number and each.test.place < test.place
            if each.ending and each.ending.outcome is Outcome.PASSED
        ]
        ways = ["+".join(map(str, [*before, test.place]))]
        if before and not test.has_declared_order:
            ways.insert(0, str(test.place))
        test_class = class_names(self._program)[test.class_number]
        return [{"test_class": test_class, "places": each} for each in ways]

    def _replay(self, name: str, words: Sequence[str]) -> str:
        paths = (str(each.absolute()) for each in self._paths)
        only = ["--only", name, *self._request.limit_words]
        return self._target.replay("test", *paths, *only, *words)


def is_chosen(test: JavaTest, only: str) -> bool:
    """`only` is a class, a method or both, with or without the package and the parameters."""
    owner, _, method = test.name.partition("#")
    owners, methods = (owner, owner.rpartition(".")[2]), (method, method.partition("[")[0])
    both = (f"{x}{joint}{y}" for x in owners for y in methods for joint in "#.")
    return only.strip() in (*owners, *methods, *both)


def _is_same(one: JavaTest, other: JavaTest) -> bool:
    return (one.class_number, one.place) == (other.class_number, other.place)


def _badness(outcome: PlainOutcome) -> tuple[bool, bool, bool]:
    kind = (outcome.ending or _NOT_RUN).outcome
    return kind.is_fault, kind not in (Outcome.PASSED, Outcome.SKIPPED), kind is Outcome.PASSED
