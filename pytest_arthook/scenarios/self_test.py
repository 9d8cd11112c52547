"""Proves on a device, with no framework, each ability that a verdict rests on."""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from pytest_arthook.agent.runner import launch_agent
from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import DEFAULT_VICTIM
from pytest_arthook.builds.site import Site
from pytest_arthook.engine.catalog import SiteCatalog
from pytest_arthook.engine.executor import DeviceExecutor
from pytest_arthook.engine.exploration import Exploration
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.pauses import Effect, Line, Pause
from pytest_arthook.results.places import ORIGINAL
from pytest_arthook.results.rivals import Action, Stage
from pytest_arthook.scenarios.hammer import Load, run_load
from pytest_arthook.scenarios.hook_life import CALL, hook_lives
from pytest_arthook.scenarios.sweep import make_pauses
from pytest_arthook.toolchain.trap import trap_library

HANG_AFTER_S = 3.0


@dataclass(frozen=True)
class Check:
    where: str
    name: str
    passed: bool
    detail: str
    files: Mapping[str, str] = field(default_factory=dict)


def self_test(target: Target) -> Iterator[Check]:
    def check(name: str, passed: bool, detail: str, ending: Ending) -> Check:
        files = {
            "logcat.txt": ending.log,
            "tombstone.txt": ending.tombstone,
            "stack.txt": ending.java_stack,
        }
        said = detail if passed else f"{detail}; the run ended as {ending.outcome}: {ending.detail}"
        return Check(target.device.name, name, passed, said, {k: v for k, v in files.items() if v})

    def probe(
        name: str,
        catalog: SiteCatalog,
        wanted: Effect,
        victim: str = DEFAULT_VICTIM,
        action: Action = Action.GC,
        site: Site = ORIGINAL,
    ) -> Check:
        [life] = hook_lives(target.registry, [victim])
        exploration, executions = make_pauses(catalog, [Pause(Line(life, CALL, action), site, 1)])
        effect, execution = exploration.path()[0].effect, executions[-1]
        detail = f"{effect.value}, under {execution.collector}"
        return check(name, effect is wanted, detail, execution.ending)

    catalog = SiteCatalog(target, SweepScope(()))
    yield probe("class-moves", catalog, Effect.MOVED)
    # A build with only 32-bit libraries runs in another runtime.
    first, *others = target.device.info.abis
    if "64" in first and (narrow := next((abi for abi in others if "64" not in abi), None)):
        in_32_bits = replace(catalog, target=replace(target, control_abi=narrow))
        yield probe("class-moves-32-bit", in_32_bits, Effect.MOVED)

    if trap := trap_library(target.abi):
        yield probe("rival-acts", catalog, Effect.SURVIVED, action=Action.CALL)
        yield probe("rival-is-blocked", catalog, Effect.BLOCKED, "synchronized", Action.CALL)
        # The native victim's body stands in for a build's code.
        native = replace(catalog)
        native.libraries = [trap]
        site = next(each for each in native.by_id.values() if each.method == "victim")
        yield probe("breakpoint-pauses", native, Effect.MOVED, "native", site=site)
        effects, ending = _pauses_in_a_trampoline(target)
        detail = f"{effects.count(Effect.MOVED)} of {len(effects)} pauses moved the class"
        yield check("trampoline-pauses", set(effects) == {Effect.MOVED}, detail, ending)
    if catalog.has_critical_natives:
        yield probe("gc-is-held", catalog, Effect.OVERLAPPED, action=Action.MID_GC_LATE)

    ending = launch_agent(target, "arthook.stress.DeliberateCrash", {}).ending
    has_stack = (
        ending.crash is not None and ending.crash.signal == "SIGSEGV" and bool(ending.crash.frames)
    )
    yield check("crash-is-seen", has_stack, ending.signature, ending)

    ending = launch_agent(target, "arthook.selftest.DeliberateThrow", {}).ending
    is_seen = ending.exception == "java.lang.ArithmeticException"
    yield check("exception-is-seen", is_seen, ending.signature, ending)

    words, impatient = secrets.token_hex(8), replace(target, stall_s=HANG_AFTER_S)
    execution = launch_agent(impatient, "arthook.selftest.DeliberateHang", {"say": words})
    ending, crash = execution.ending, execution.ending.crash
    thread = crash.thread if crash and crash.frames else None
    is_seen = ending.outcome is Outcome.HUNG and thread == "arthook-spinner"
    yield check(
        "hang-is-seen", is_seen, f"with the native stack of {thread or 'no thread'}", ending
    )
    is_heard = target.log.find(words, pid=execution.transcript.pid) is not None
    yield check("log-is-heard", is_heard, "a warning, as of a guard that is off", ending)

    load = Load()
    execution = run_load(target, load)
    moves = execution.evidence.get("class_moves", 0)
    survived = execution.ending.outcome is Outcome.PASSED and bool(moves)
    yield check("survives-with-no-hook", survived, f"{load}, {moves} moves", execution.ending)


def _pauses_in_a_trampoline(target: Target) -> tuple[list[Effect], Ending]:
    """With no build, the agent puts one of its own before the native victim."""
    catalog = SiteCatalog(
        target, SweepScope(hook_lives(target.registry, ["native"]), (Stage.CALL,))
    )
    catalog.follows_generated_code = True
    executor, exploration = DeviceExecutor(target, catalog), Exploration(catalog.scope)
    wanted = exploration.survey(executor, ())
    exploration.race(executor, [x for x in wanted if x.site.is_generated and x.line.step == CALL])
    return [each.effect for each in exploration.path()], executor.executions[-1].ending
