"""The suite's scenarios, by name."""

from collections.abc import Callable, Iterable, Sequence

from pytest_arthook.agent.target import Target
from pytest_arthook.builds.build import Build
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.extensions import Scenario
from pytest_arthook.core.registry import Registry, by_name
from pytest_arthook.core.resources import device_app
from pytest_arthook.results.result import INTERLEAVINGS, MOVING_GC, Result
from pytest_arthook.scenarios.interleavings import interleave_everything
from pytest_arthook.scenarios.java import run_scenario
from pytest_arthook.scenarios.moving_gc import GoesOn, stress_everything
from pytest_arthook.scenarios.packaging import PACKAGING, check_packaging
from pytest_arthook.scenarios.shapes import shapes_source


def scenario_names(registry: Registry, wanted: Sequence[str] = ()) -> list[str]:
    """The built-in ones first."""
    java = [each.name for each in (*_built_in(), *_users(registry).values())]
    names = list(dict.fromkeys([MOVING_GC, INTERLEAVINGS, *java, PACKAGING]))
    wanted = () if "all" in wanted and "all" not in names else wanted
    for name in wanted:
        if name not in names:
            raise UsageError(f"there is no scenario {name!r}; there are: {', '.join(names)}")
    return [name for name in names if not wanted or name in wanted]


def run_named(
    name: str,
    registry: Registry,
    build: Build,
    target: Callable[[], Target],
    goes_on: GoesOn | None,
) -> Result:
    """A user's scenario replaces a built-in one of the same name."""
    java = {each.name: each for each in _built_in()}
    if own := _users(registry).get(name):
        result = run_scenario(target(), own)
        if name in (MOVING_GC, INTERLEAVINGS, PACKAGING, *java):
            result.notes.append(f"{own.source.name} ran in place of the built-in {name}")
        return result
    if name == MOVING_GC:
        return stress_everything(target(), goes_on)
    if name == INTERLEAVINGS:
        return interleave_everything(target(), exhaustive=goes_on is not None)
    return check_packaging(build) if name == PACKAGING else run_scenario(target(), java[name])


def _users(registry: Registry) -> dict[str, Scenario]:
    return by_name("scenarios", reversed(registry.scenarios()))


def _built_in() -> Iterable[Scenario]:
    return [
        Scenario("gc-starvation", device_app("scenarios", "Starvation.java"), has_control=True),
        Scenario("patch-race", device_app("scenarios", "PatchRace.java")),
        Scenario("deadlock", device_app("scenarios", "Deadlock.java"), has_control=True),
        Scenario("stack-traces", device_app("scenarios", "StackTraces.java"), has_control=True),
        Scenario("shapes", shapes_source()),
        Scenario("method-kinds", device_app("scenarios", "Kinds.java")),
        Scenario("hot-calls", device_app("scenarios", "HotCalls.java")),
    ]
