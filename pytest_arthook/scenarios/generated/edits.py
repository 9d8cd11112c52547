"""The ways to make a case simpler. Any of one case's edits can be made together, in their order."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from string import ascii_lowercase
from typing import Any

from pytest_arthook.scenarios.generated.cases import (
    Call,
    Case,
    Collect,
    Does,
    Hook,
    Manner,
    Route,
    Step,
    Unhook,
)
from pytest_arthook.scenarios.generated.classes import CONSTRUCTOR, INTERFACES, UNRELATED, Method
from pytest_arthook.scenarios.generated.values import PLAIN_THROWN

Edit = Callable[[Case], Case]

_PLAIN_CALL = {"route": Route.DIRECT, "pick": 0, "manner": Manner.PLAIN, "thrown": None}
# A long list of parameters is edited in this many parts, as each edit is one more class to compile.
_PARAMETER_GROUPS = 6
_NAMES = ascii_lowercase[ascii_lowercase.index("f") :]


def sliced(case: Case) -> Case:
    """Only its last step, and the hooks on methods that have a name which that step runs."""
    *earlier, last = case.steps
    if not isinstance(last, Call):
        return case
    names = {each.name for each in case.methods_of(last)}
    hooks = [each for each in case.hooks if case.family.by_id[each.method].name in names]
    kept = [each for each in earlier if each in hooks or isinstance(each, Unhook)]
    return replace(case, steps=(*kept, last))


def with_gcs(case: Case) -> Case:
    ids = count(1 + max(each.id for each in [*case.steps, *case.calls()]))
    return replace(case, steps=tuple(x for each in case.steps for x in (Collect(next(ids)), each)))


def fewer_steps(case: Case) -> list[Edit]:
    return [partial(_without_step, each.id) for each in case.steps]


def plainer_steps(case: Case) -> list[Edit]:
    """With `fewer_steps`, these leave the classes as they are, so they need no compiler."""
    edits = fewer_steps(case)
    for call in case.calls():
        edits += (partial(_with_step, call.id, each) for each in _plainer_calls(case, call))
    for hook in case.hooks:
        edits += (partial(_with_step, hook.id, each) for each in _plainer_hooks(hook))
        if hook.call or hook.does.unhooks:
            edits.append(partial(_outside_the_callback, hook))
    if any(each.copy for each in case.hooks_and_calls()):
        edits.append(partial(in_copy, 0))
    return edits


def fewer_methods(case: Case) -> list[Edit]:
    """All that are not used at once, and then their classes."""
    used = case.used_methods()
    unused = [each for each in case.family.methods if each not in used]
    namesakes = [each for each in unused if any(each.name == other.name for other in used)]
    groups = [[each for each in unused if each not in namesakes], namesakes]
    edits: list[Edit] = [partial(_without_methods, {x.id for x in y}) for y in groups if y]
    return [*edits, _without_idle_classes]


def plainer_classes(case: Case) -> list[Edit]:
    methods, family = case.family.methods, case.family
    used = case.used_methods()
    named = {each.method for each in case.hooks_and_calls()}
    edits: list[Edit] = [partial(_without_methods, {x.id}) for x in methods if x.id not in named]
    fresh = (each for each in _NAMES if all(each != method.name for method in methods))
    if constructors := {each.id for each in methods if each.is_constructor}:
        edits.append(partial(_with_methods, constructors, _setting(name=next(fresh, CONSTRUCTOR))))
    for signature in dict.fromkeys(each.signature for each in used):
        alike = [each for each in methods if each.signature == signature]
        change = partial(partial, _with_methods, {each.id for each in alike})
        edits += map(change, _plainer_signatures(alike))
        if sum(x.name == signature[0] for x in methods) > len(alike):
            edits.append(change(_setting(name=next(fresh, signature[0]))))
    first_class = next((each for each in family.classes if each not in INTERFACES), UNRELATED)
    for method in used:
        change = partial(partial, _with_methods, {method.id})
        edits += map(change, _plainer_methods(method))
        if any(each.signature == method.signature for each in used if each.id < method.id):
            edits.append(change(_setting(name=next(fresh, method.name))))
    for owner in dict.fromkeys(each.owner for each in used if each.owner != first_class):
        edits.append(partial(_moved, {x.id for x in used if x.owner == owner}, first_class))
    return [*edits, *plainer_steps(case), _without_idle_classes]


def in_copy(copy: int, case: Case) -> Case:
    for step in case.hooks_and_calls():
        case = _with_step(step.id, {"copy": copy}, case)
    return case


def _plainer_calls(case: Case, call: Call) -> Iterator[dict[str, Any]]:
    if call.thrown not in (None, PLAIN_THROWN):
        yield {"thrown": PLAIN_THROWN}
    yield from ({name: to} for name, to in _PLAIN_CALL.items() if getattr(call, name) != to)
    named, *run = case.methods_of(call)
    if (nearest := "".join(case.family.receivers(named.owner)[:1])) not in ("", call.receiver):
        yield {"receiver": nearest}
    hooked = {each.method for each in case.hooks}
    for method in run if named.id not in hooked else ():
        if method.id in hooked:
            yield {"method": method.id}


def _plainer_hooks(hook: Hook) -> Iterator[dict[str, Any]]:
    if hook.pick:
        yield {"pick": 0}
    if hook.thrown != PLAIN_THROWN:
        yield {"thrown": PLAIN_THROWN}
    if hook.does.replaces and hook.does is not Does.RETURNS_INSTEAD:
        yield {"does": Does.RETURNS_INSTEAD, "thrown": PLAIN_THROWN}
    if hook.does is not Does.WATCHES:
        yield {"does": Does.WATCHES, "thrown": PLAIN_THROWN, "call": None}


def _plainer_signatures(alike: list[Method]) -> Iterator[Callable[[Method], Method]]:
    """For all the methods of one signature, which Java wants to stay alike."""
    types = alike[0].types
    size = max(1, len(types) // _PARAMETER_GROUPS)
    for at in range(0, len(types), size):
        slots = {each.id: {x.slot for x in each.parameters[at : at + size]} for each in alike}
        if set(types[at : at + size]) != {"int"}:
            yield partial(_with_parameters, slots, "int")
        yield partial(_with_parameters, slots, None)
    if any(each.result not in ("int", "void") for each in alike):
        yield _setting(result="int")
    if any(each.result != "void" for each in alike):
        yield _setting(result="void")
    if len(alike) > 1:
        for modifier in sorted(frozenset().union(*(each.modifiers for each in alike))):
            yield partial(_without_modifier, modifier)


def _plainer_methods(method: Method) -> Iterator[Callable[[Method], Method]]:
    yield from (partial(_without_modifier, each) for each in sorted(method.modifiers))
    if method.calls_super:
        yield _setting(calls_super=False)
    if method.pick:
        yield _setting(pick=0)


def _setting(**fields: Any) -> Callable[[Method], Method]:
    return lambda method: replace(method, **fields)


def _without_modifier(modifier: str, method: Method) -> Method:
    """An abstract method and a bridge stay what they are."""
    return replace(method, modifiers=method.modifiers - ({modifier} - {"abstract", "bridge"}))


def _with_parameters(slots: dict[int, set[int]], kind: str | None, method: Method) -> Method:
    """Those in the slots get that type, or are dropped."""
    own = slots[method.id]
    kept = (each for each in method.parameters if kind or each.slot not in own)
    changed = (replace(each, type=kind) if kind and each.slot in own else each for each in kept)
    return replace(method, parameters=tuple(changed))


def _without_step(step_id: int, case: Case) -> Case:
    return replace(case, steps=tuple(each for each in case.steps if each.id != step_id))


def _with_step(step_id: int, fields: dict[str, Any], case: Case) -> Case:
    def changed(step: Step) -> Step:
        if isinstance(step, Hook) and step.call and step.call.id == step_id:
            return replace(step, call=replace(step.call, **fields))
        return replace(step, **fields) if step.id == step_id else step

    return replace(case, steps=tuple(map(changed, case.steps)))


def _outside_the_callback(hook: Hook, case: Case) -> Case:
    """What a callback did becomes a step of its own."""
    steps = _with_step(hook.id, {"does": Does.WATCHES, "call": None}, case).steps
    # The new step needs an id that no other has.
    added = (hook.call,) if hook.call else (Unhook(-1 - hook.id, hook.id), *steps[-1:])
    return replace(case, steps=(*steps[:-1], *added))


def _with_methods(ids: Collection[int], change: Callable[[Method], Method], case: Case) -> Case:
    methods = tuple(change(each) if each.id in ids else each for each in case.family.methods)
    return replace(case, family=replace(case.family, methods=methods))


def _without_methods(ids: Collection[int], case: Case) -> Case:
    methods = tuple(each for each in case.family.methods if each.id not in ids)
    return replace(case, family=replace(case.family, methods=methods))


def _moved(ids: Collection[int], owner: str, case: Case) -> Case:
    for call in case.calls():
        if call.method in ids:
            case = _with_step(call.id, {"receiver": owner}, case)
    return _with_methods(ids, _setting(owner=owner), case)


def _without_idle_classes(case: Case) -> Case:
    named = {each.receiver for each in case.calls()}
    named |= {x for each in case.family.methods for x in (each.owner, each.result, *each.types)}
    classes = tuple(each for each in case.family.classes if each in named)
    return replace(case, family=replace(case.family, classes=classes))
