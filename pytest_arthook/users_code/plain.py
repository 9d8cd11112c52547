"""Lists JUnit tests and runs them with no rival, as Gradle would, and goes on past a crash."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from pytest_arthook.agent.runner import Execution, Setting
from pytest_arthook.agent.target import Target
from pytest_arthook.builds.junit_suite import class_names
from pytest_arthook.builds.users_program import UsersProgram
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.users_code.launching import UsersLaunch

# Stands for the tests that a lost device or a dead agent kept from being listed.
THE_REST = "the other tests"


@dataclass(frozen=True)
class JavaTest:
    # As in `org.example.HookTest#callsThrough`.
    name: str
    # The class that is run for it, which may be a suite, and its place among that one's tests.
    class_number: int
    place: int
    has_declared_order: bool = False


@dataclass
class PlainOutcome:
    test: JavaTest
    # None if it did not run.
    ending: Ending | None = None
    seconds: float = 0
    # The methods that it hooked, and whose callbacks never ran.
    idle_hooks: list[str] = field(default_factory=list)

    def take(self, ending: Ending) -> None:
        """A class's last test also gets what goes wrong after it. The first failure stands."""
        if self.ending is None or self.ending.outcome in (Outcome.PASSED, Outcome.SKIPPED):
            self.ending = ending


def run_plain(
    target: Target,
    program: UsersProgram,
    timeout_s: float,
    chosen: Iterable[JavaTest] | None = None,
    *,
    only_lists: bool = False,
) -> list[PlainOutcome]:
    """Every test that was listed, in order, whether it ran or not."""
    names = class_names(program)
    run = _Run(names, all_from=0 if chosen is None else len(names), only_lists=only_lists)
    for test in chosen or ():
        run.wanted.setdefault(test.class_number, set()).add(test.place)
    launch = UsersLaunch(program, {"stall_ms": int(timeout_s * 1000), "only_lists": only_lists})
    while run.wanted or run.all_from < len(names):
        run.read(launch(target, "arthook.junit.PlainRun", run.settings))
    return [run.outcomes[key] for key in sorted(run.outcomes)]


@dataclass
class _Run:
    names: Sequence[str]
    # What is left: some places in some classes, and then every class from one on.
    all_from: int
    only_lists: bool
    wanted: dict[int, set[int]] = field(default_factory=dict)
    outcomes: dict[tuple[int, int], PlainOutcome] = field(default_factory=dict)

    @property
    def settings(self) -> dict[str, Setting]:
        wanted = [f"{x}:{'+'.join(map(str, sorted(y)))}" for x, y in sorted(self.wanted.items())]
        return {"wanted": wanted, "all_from": self.all_from}

    def read(self, execution: Execution) -> None:
        endings, number, places = iter(execution.cases), None, None
        listed: list[PlainOutcome] = []
        # The tests that are to blame if the process dies now.
        current: list[PlainOutcome] = []
        for event in execution.transcript.events:
            if event.name == "class":
                number, listed, current = event.number("number"), [], []
                places = self.wanted.pop(number, None)
                self.all_from = max(self.all_from, number + 1)
            elif event.name == "test" and number is not None:
                is_ordered = event.fields["has_declared_order"]
                test = JavaTest(event.text("name"), number, len(listed), is_ordered)
                listed.append(self._outcome(test))
            elif event.name == "suite":
                inside = (listed[place] for place in event.fields["places"])
                current = [each for each in inside if each.ending is None] or current
            elif event.name == "case":
                current = [listed[event.number("name")]]
            elif event.name == "case-end":
                current[0].take(next(endings))
                current[0].seconds += event.number("ms") / 1000
            elif event.name == "idle-hook":
                current[0].idle_hooks.append(event.text("method"))
        ending = execution.ending
        if ending.outcome is Outcome.PASSED:
            self._stop()
        elif number is None or ending.outcome is Outcome.DEVICE_LOST:
            self._outcome(JavaTest(THE_REST, len(self.names), 0)).take(ending)
            self._stop()
        else:
            left = [x for x in listed if places is None or x.test.place in places]
            self._blame(ending, number, current, [] if self.only_lists else left)

    def _blame(
        self, ending: Ending, number: int, current: list[PlainOutcome], wanted: list[PlainOutcome]
    ) -> None:
        """The process died in or after its last test, or before the first one of a class."""
        unnamed = JavaTest(f"{self.names[number]}#initializationError", number, -1)
        if ending.outcome is Outcome.SKIPPED:
            ending = replace(ending, outcome=Outcome.INCONCLUSIVE)
        for each in current or wanted or [self._outcome(unnamed)]:
            each.take(ending)
        if left := {each.test.place for each in wanted if each.ending is None}:
            self.wanted[number] = left

    def _outcome(self, test: JavaTest) -> PlainOutcome:
        return self.outcomes.setdefault((test.class_number, test.place), PlainOutcome(test))

    def _stop(self) -> None:
        self.wanted, self.all_from = {}, len(self.names)
