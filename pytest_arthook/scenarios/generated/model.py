"""What each step must do, going by the contract of `arthook.Adapter` and an adapter's promises."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from pytest_arthook.scenarios.generated.cases import (
    Call,
    Case,
    Does,
    Hook,
    Route,
    Step,
    Unhook,
    result_of,
)
from pytest_arthook.scenarios.generated.classes import Method

# Beside the names in Promise.java, an adapter's abilities are these.
UNHOOKS, REPLACES, CALLS_ORIGINAL = "Hook.remove", "replace", "callOriginal"
# The whole trace of a step that did not take.
UNSUPPORTED, REFUSED = "unsupported", "refused"
MAX_STACKED = 3


@dataclass(frozen=True)
class Mismatch:
    step: int
    expected: tuple[str, ...]
    seen: tuple[str, ...]


class _Thrown(Exception):
    """A Java exception on its way to the caller."""


class Model:
    def __init__(self, case: Case, abilities: Collection[str]) -> None:
        self._case, self._family, self._abilities = case, case.family, abilities
        # By method and copy, the oldest first.
        self._live: dict[tuple[int, int], list[Hook]] = defaultdict(list)
        # Nothing says whether a hook that was replaced comes back, so its successor must stay.
        self._lasting: set[int] = set()
        self._trace: list[str] = []
        self._seen: Sequence[str] = ()

    def allows(self, step: Step) -> bool:
        """False for a step that makes no sense now, or of whose effect nothing is promised."""
        if isinstance(step, Unhook):
            is_live = any(each.id == step.hook for hooks in self._live.values() for each in hooks)
            return is_live and UNHOOKS in self._abilities and step.hook not in self._lasting
        if isinstance(step, Call):
            return self._allows_call(step)
        return self._allows_hook(step) if isinstance(step, Hook) else True

    def take(self, step: Step, seen: Sequence[str] = ()) -> list[str]:
        """The trace that it must give. Where the framework has a choice, `seen` shows which."""
        self._trace, self._seen = [], seen
        if isinstance(step, Call):
            self._call(step, is_nested=False)
        elif isinstance(step, Hook):
            self._hook(step)
        elif isinstance(step, Unhook):
            self._remove(step.hook)
        return self._trace

    def _allows_call(self, call: Call) -> bool:
        method = self._family.by_id.get(call.method)
        if method is None or call.receiver not in self._family.classes:
            return False
        if method.is_static or method.is_constructor:
            has_receiver = True
        else:
            has_receiver = call.receiver in self._family.receivers(method.owner)
        if call.route is not Route.ORIGINAL:
            return has_receiver and not method.is_bridge
        is_hooked = bool(self._live[call.method, call.copy]) and not method.is_constructor
        return has_receiver and is_hooked and CALLS_ORIGINAL in self._abilities

    def _allows_hook(self, hook: Hook) -> bool:
        method, does = self._family.by_id.get(hook.method), hook.does
        if method is None or method.is_abstract or (does.replaces and method.is_constructor):
            return False
        if hook.call and not self._allows_call(hook.call):
            return False
        is_dropped = "CALLBACK_THROW_IS_DROPPED" in self._abilities
        needs = {
            UNHOOKS: does.unhooks,
            "UNHOOKS_DURING_A_CALL": does is Does.UNHOOKS_BEFORE,
            REPLACES: does.replaces,
            CALLS_ORIGINAL: does is Does.CALLS_ORIGINAL_INSTEAD,
            "CALLBACK_THROW_REACHES_CALLER": does.throws and not (does.replaces or is_dropped),
        }
        if any(is_needed and name not in self._abilities for name, is_needed in needs.items()):
            return False
        if not (earlier := self._live[hook.method, hook.copy]):
            return True
        if "SECOND_HOOK_STACKS" in self._abilities:
            stack = [each.does for each in (*earlier, hook)]
            ends_call = any(each.replaces or (each.throws and not is_dropped) for each in stack)
            return len(stack) <= MAX_STACKED and not ends_call
        if "SECOND_HOOK_REPLACES" in self._abilities:
            return not does.unhooks
        return "SECOND_HOOK_IS_REFUSED" in self._abilities

    def _hook(self, hook: Hook) -> None:
        live = self._live[hook.method, hook.copy]
        if UNSUPPORTED in self._seen:
            self._trace.append(UNSUPPORTED)
        elif not live or "SECOND_HOOK_STACKS" in self._abilities:
            live.append(hook)
        elif "SECOND_HOOK_REPLACES" in self._abilities:
            live[:] = [hook]
            self._lasting.add(hook.id)
        else:
            self._trace.append(REFUSED)

    def _remove(self, hook_id: int) -> None:
        for hooks in self._live.values():
            hooks[:] = [each for each in hooks if each.id != hook_id]

    def _call(self, call: Call, *, is_nested: bool) -> None:
        named = self._family.by_id[call.method]
        made = f"a new {named.owner}" if named.is_constructor else None
        frame = _Frame(call, made or call.receiver_value(named), is_nested)
        try:
            if call.route is Route.ORIGINAL:
                result = self._original(named, frame, call.arguments(named))
            else:
                method = self._family.dispatched(named, call.receiver)
                result = self._enter(method, frame, call.arguments(named))
            self._trace.append(f"returned {made or result}")
        except _Thrown as thrown:
            self._trace.append(f"threw {thrown}")

    def _enter(self, method: Method, frame: "_Frame", arguments: list[str]) -> str:
        hooks = list(self._live[method.id, frame.call.copy])
        if hooks and (hook := hooks[0]).does.replaces:
            self._note(hook, f"instead{frame.shown(arguments)}")
            if hook.does is Does.THROWS_INSTEAD:
                raise _Thrown(hook.thrown)
            if hook.does is Does.RETURNS_INSTEAD:
                return hook.values(method)[0]
            return self._original(method, frame, hook.values(method))
        for hook in self._in_order_seen(hooks):
            self._note(hook, f"before{frame.shown(arguments)}")
            arguments = hook.values(method) if hook.does is Does.SETS_ARGUMENTS else arguments
            self._act(hook, "_BEFORE", frame)
        result = self._original(method, frame, arguments)
        silent = (Does.THROWS_BEFORE, Does.UNHOOKS_BEFORE)
        for hook in self._in_order_seen([x for x in reversed(hooks) if x.does not in silent]):
            self._note(hook, f"after {result}")
            result = hook.values(method)[0] if hook.does is Does.SETS_RESULT else result
            self._act(hook, "_AFTER", frame)
        return result

    def _original(self, method: Method, frame: "_Frame", arguments: list[str]) -> str:
        if callee := self._family.called_first(method):
            result = self._enter(callee, frame, arguments[: len(callee.parameters)])
            if method.is_bridge:
                return result
        self._trace.append(f"{method.label} ran{frame.shown(arguments)}")
        if frame.call.thrown:
            raise _Thrown(frame.call.thrown)
        return result_of(method)

    def _act(self, hook: Hook, half: str, frame: "_Frame") -> None:
        if not hook.does.name.endswith(half):
            return
        if hook.does.throws and "CALLBACK_THROW_IS_DROPPED" not in self._abilities:
            raise _Thrown(hook.thrown)
        if hook.call and not frame.is_nested:
            self._call(hook.call, is_nested=True)
        if hook.does.unhooks and not frame.is_nested:
            self._remove(hook.id)

    def _in_order_seen(self, hooks: Sequence[Hook]) -> Iterator[Hook]:
        """No order is asked of a stack."""
        left = {self._case.hook_names[each.id]: each for each in hooks}
        while left:
            name = "".join(self._seen[len(self._trace) :][:1]).partition(" ")[0]
            yield left.pop(name if name in left else next(iter(left)))

    def _note(self, hook: Hook, what: str) -> None:
        self._trace.append(f"{self._case.hook_names[hook.id]} {what}")


@dataclass(frozen=True)
class _Frame:
    call: Call
    receiver: str
    # A callback made the call. Its callbacks then make none, and remove no hook.
    is_nested: bool

    def shown(self, arguments: Sequence[str]) -> str:
        on = "" if self.receiver == "null" else f" on {self.receiver}"
        return on + (f" with {', '.join(arguments)}" if arguments else "")


def fitted(case: Case, abilities: Collection[str]) -> Case:
    """With only the steps that the model allows. A hook that may not do its thing only watches."""
    model, steps = Model(case, abilities), []
    for step in case.steps:
        if isinstance(step, Hook) and not model.allows(step):
            step = Hook(step.id, step.method, step.copy)
        if model.allows(step):
            model.take(step)
            steps.append(step)
    return replace(case, steps=tuple(steps))


def judged(
    case: Case, abilities: Collection[str], traces: Sequence[Sequence[str]]
) -> tuple[int, Mismatch | None]:
    """How many of the steps have a promised effect, and the first whose trace is wrong.

    That is all of them, unless a hook was refused on which a later step builds.
    """
    model = Model(case, abilities)
    for at, step in enumerate(case.steps):
        seen = traces[at] if at < len(traces) else None
        if not (model.allows(step) or isinstance(step, Unhook)):
            return at, None
        expected = model.take(step, seen or ())
        if seen is not None and list(seen) != expected:
            return at + 1, Mismatch(at, tuple(expected), tuple(seen))
    return len(case.steps), None
