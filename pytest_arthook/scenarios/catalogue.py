"""The suite's scenarios, by name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from pytest_arthook.agent.target import Target
from pytest_arthook.builds.build import Build
from pytest_arthook.builds.programs import Program, compile_program
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.extensions import Scenario
from pytest_arthook.core.registry import Registry, by_name
from pytest_arthook.core.resources import device_app
from pytest_arthook.results.result import INTERLEAVINGS, MOVING_GC, Result
from pytest_arthook.scenarios.aot import run_on_aot_code
from pytest_arthook.scenarios.debuggable import run_debuggable
from pytest_arthook.scenarios.filler import filler_source
from pytest_arthook.scenarios.generated.scenario import GENERATED, run_generated
from pytest_arthook.scenarios.interleavings import interleave_everything
from pytest_arthook.scenarios.java import run_scenario
from pytest_arthook.scenarios.moving_gc import GoesOn, stress_everything
from pytest_arthook.scenarios.packaging import PACKAGING, check_packaging
from pytest_arthook.scenarios.shapes import shapes_source
from pytest_arthook.scenarios.soak import many_methods_source
from pytest_arthook.scenarios.stripped_art import STRIPPED_ART, run_on_stripped_art
from pytest_arthook.scenarios.two_frameworks import run_with_two_copies


@dataclass(frozen=True)
class _Request:
    name: str
    build: Build
    # Starts the device, which not every scenario needs.
    target: Callable[[], Target]
    goes_on: GoesOn | None


_Entry = Callable[[_Request], Result]


def _java(
    stem: str,
    *,
    has_control: bool = False,
    timeout_s: float = Scenario.timeout_s,
    run: Callable[[Target, Scenario, Program], Result] = run_scenario,
) -> _Entry:
    """A class in device_apps/scenarios. `run` is for one that needs more than a launch."""

    def entry(asked: _Request) -> Result:
        source = device_app("scenarios", f"{stem}.java")
        return run(asked.target(), Scenario(asked.name, source, timeout_s, has_control), _program())

    return entry


_BUILT_IN: dict[str, _Entry] = {
    MOVING_GC: lambda asked: stress_everything(asked.target(), asked.goes_on),
    INTERLEAVINGS: lambda asked: interleave_everything(
        asked.target(), exhaustive=asked.goes_on is not None
    ),
    "gc-starvation": _java("Starvation", has_control=True),
    "patch-race": _java("PatchRace"),
    "deadlock": _java("Deadlock", has_control=True),
    "stack-traces": _java("StackTraces", has_control=True),
    # A framework's own logging is one way in which it touches an argument.
    "shapes": _java("Shapes", run=partial(run_scenario, own_settings={"keeps_logging": True})),
    "method-kinds": _java("Kinds"),
    "hot-calls": _java("HotCalls"),
    "callbacks": _java("Callbacks"),
    "unhooking": _java("Unhooking"),
    "several-hooks": _java("SeveralHooks"),
    "two-frameworks": _java("TwoFrameworks", run=run_with_two_copies),
    "replacing": _java("Replacing"),
    "throws": _java("Throws"),
    "dispatch": _java("Dispatch"),
    "lifetime": _java("Lifetime"),
    # It takes 540,000 calls to tell a small leak, which is slow under qemu.
    "soak": _java("Soak", timeout_s=1200),
    GENERATED: lambda asked: run_generated(asked.target()),
    "core-library": _java("CoreLibrary"),
    "core-internals": _java("CoreInternals"),
    "deoptimising": _java("Deoptimising"),
    "jit-cache": _java("JitCache"),
    "aot-code": _java("AotCode", run=run_on_aot_code),
    "debuggable": _java("Debuggable", run=run_debuggable),
    STRIPPED_ART: lambda asked: run_on_stripped_art(asked.target(), run_built_in),
    PACKAGING: lambda asked: check_packaging(asked.build),
}


def scenario_names(registry: Registry, wanted: Sequence[str] = ()) -> list[str]:
    """The built-in ones first."""
    names = list(dict.fromkeys([*_BUILT_IN, *_users(registry)]))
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
    if (own := _users(registry).get(name)) is None:
        return _BUILT_IN[name](_Request(name, build, target, goes_on))
    result = run_scenario(target(), own)
    if name in _BUILT_IN:
        result.notes.append(f"{own.source.name} ran in place of the built-in {name}")
    return result


def run_built_in(name: str, target: Target) -> Result:
    assert target.build
    return _BUILT_IN[name](_Request(name, target.build, lambda: target, None))


def _users(registry: Registry) -> dict[str, Scenario]:
    return by_name("scenarios", reversed(registry.scenarios()))


def _program() -> Program:
    """They use no build's classes, so one program serves all of them on every build."""
    written = {file.name: file for file in sorted(device_app("scenarios").glob("*.java"))}
    generated = {
        file.name: file for file in (shapes_source(), many_methods_source(), filler_source())
    }
    return compile_program(list((written | generated).values()))
