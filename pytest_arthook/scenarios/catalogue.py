"""The suite's scenarios, by name."""

from collections.abc import Callable, Iterable, Sequence

from pytest_arthook.agent.target import Target
from pytest_arthook.builds.build import Build
from pytest_arthook.builds.programs import Program, compile_program
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.extensions import Scenario
from pytest_arthook.core.registry import Registry, by_name
from pytest_arthook.core.resources import device_app
from pytest_arthook.results.result import INTERLEAVINGS, MOVING_GC, Result
from pytest_arthook.scenarios.aot import AOT_CODE, run_on_aot_code
from pytest_arthook.scenarios.debuggable import DEBUGGABLE, debuggable
from pytest_arthook.scenarios.filler import filler_source
from pytest_arthook.scenarios.interleavings import interleave_everything
from pytest_arthook.scenarios.java import run_scenario
from pytest_arthook.scenarios.moving_gc import GoesOn, stress_everything
from pytest_arthook.scenarios.packaging import PACKAGING, check_packaging
from pytest_arthook.scenarios.shapes import shapes_source
from pytest_arthook.scenarios.soak import many_methods_source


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
    return check_packaging(build) if name == PACKAGING else _run_built_in(target(), java[name])


def _users(registry: Registry) -> dict[str, Scenario]:
    return by_name("scenarios", reversed(registry.scenarios()))


def _run_built_in(target: Target, scenario: Scenario) -> Result:
    if scenario.name == AOT_CODE:
        return run_on_aot_code(target, scenario, _program())
    if scenario.name == DEBUGGABLE:
        target = debuggable(target)
    # A framework's own logging is one way in which it touches an argument.
    settings = {"keeps_logging": True} if scenario.name == "shapes" else {}
    return run_scenario(target, scenario, _program(), settings)


def _program() -> Program:
    """They use no build's classes, so one program serves all of them on every build."""
    written = {file.name: file for file in sorted(device_app("scenarios").glob("*.java"))}
    generated = {
        file.name: file for file in (shapes_source(), many_methods_source(), filler_source())
    }
    return compile_program(list((written | generated).values()))


def _built_in() -> Iterable[Scenario]:
    def java(name: str, stem: str, *, has_control: bool = False) -> Scenario:
        return Scenario(name, device_app("scenarios", f"{stem}.java"), has_control=has_control)

    return [
        java("gc-starvation", "Starvation", has_control=True),
        java("patch-race", "PatchRace"),
        java("deadlock", "Deadlock", has_control=True),
        java("stack-traces", "StackTraces", has_control=True),
        java("shapes", "Shapes"),
        java("method-kinds", "Kinds"),
        java("hot-calls", "HotCalls"),
        java("callbacks", "Callbacks"),
        java("unhooking", "Unhooking"),
        java("several-hooks", "SeveralHooks"),
        java("replacing", "Replacing"),
        java("throws", "Throws"),
        java("dispatch", "Dispatch"),
        java("lifetime", "Lifetime"),
        java("soak", "Soak"),
        java("core-library", "CoreLibrary"),
        java("core-internals", "CoreInternals"),
        java("deoptimising", "Deoptimising"),
        java("jit-cache", "JitCache"),
        java(AOT_CODE, "AotCode"),
        java(DEBUGGABLE, "Debuggable"),
    ]
