"""The suite's scenarios, by name."""

from collections.abc import Iterable, Sequence

from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.extensions import Scenario
from pytest_arthook.core.hooks import Hooks, hookimpl
from pytest_arthook.core.resources import device_app
from pytest_arthook.stress import packaging, sweep
from pytest_arthook.stress.shapes import shapes_source


@hookimpl
def arthook_scenarios() -> Iterable[Scenario]:
    return [
        Scenario("gc-starvation", device_app("scenarios", "Starvation.java"), has_control=True),
        Scenario("patch-race", device_app("scenarios", "PatchRace.java")),
        Scenario("deadlock", device_app("scenarios", "Deadlock.java"), has_control=True),
        Scenario("stack-traces", device_app("scenarios", "StackTraces.java"), has_control=True),
        Scenario("shapes", shapes_source()),
        Scenario("method-kinds", device_app("scenarios", "Kinds.java")),
        Scenario("hot-calls", device_app("scenarios", "HotCalls.java")),
    ]


def java_scenarios(hooks: Hooks) -> dict[str, Scenario]:
    """The built-in ones first. A user's scenario replaces one of the same name."""
    return {each.name: each for each in (*arthook_scenarios(), *reversed(hooks.scenarios()))}


def scenario_names(hooks: Hooks, wanted: Sequence[str] = ()) -> list[str]:
    names = [sweep.SCENARIO, *java_scenarios(hooks), packaging.SCENARIO]
    for name in wanted:
        if name not in names:
            raise UsageError(f"there is no scenario {name!r}; there are: {', '.join(names)}")
    return [name for name in names if not wanted or name in wanted]
