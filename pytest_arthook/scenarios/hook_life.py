"""The built-in workload: the life of a hook on a victim, as in arthook.life."""

from collections.abc import Sequence

from pytest_arthook.agent.victims import DEFAULT_VICTIM, has_references, victim_classes
from pytest_arthook.core.registry import Registry
from pytest_arthook.results.rivals import Action, Stage
from pytest_arthook.results.workloads import Step, Workload

INSTALL = Step("install", Stage.INSTALL, "while installing a hook on", is_main=True)
CALL = Step("call", Stage.CALL, "in a hooked call of", is_main=True)
REMOVE = Step("remove", Stage.REMOVE, "while removing the hook from", is_main=True)
STEPS = (
    INSTALL,
    Step("first-call", Stage.CALL, "in the first hooked call of"),
    CALL,
    Step("throw", Stage.CALL, "in a throwing call of"),
    Step("warm-call", Stage.CALL, "in a later hooked call of", is_slow=True),
    Step("second-install", Stage.INSTALL, "while installing a second hook on", is_branch=True),
    REMOVE,
)


def _compiled(name: str, stage: Stage, during: str, *actions: Action) -> Step:
    during = f"{during} a compiled method like"
    return Step(f"compiled-{name}", stage, during, actions=actions, is_branch=True)


# An inline hook patches only code that the JIT has made. Each step meets the rivals that run or
# rewrite the method's first instructions.
COMPILED_STEPS = (
    _compiled("unhooked-call", Stage.CALL, "in a call, before its hook, of", Action.HOOK_SAME),
    _compiled("install", Stage.INSTALL, "while installing a hook on", Action.CALL),
    _compiled("call", Stage.CALL, "in a hooked call of", Action.UNHOOK, Action.HOOK_SAME),
    _compiled("remove", Stage.REMOVE, "while removing the hook from", Action.CALL),
)


def hook_lives(registry: Registry, victims: Sequence[str]) -> tuple[Workload, ...]:
    return tuple(
        Workload(
            name,
            f"the {name} victim",
            "arthook.life.HookLife",
            java_class,
            STEPS + (COMPILED_STEPS if name == DEFAULT_VICTIM else ()),
            has_references(registry, name),
        )
        for name, java_class in zip(victims, victim_classes(registry, victims), strict=True)
    )
