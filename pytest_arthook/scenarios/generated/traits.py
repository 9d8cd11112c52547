"""Names what a case has beyond a watched call of a plain method.

Those of a shrunk case are what its fault needs, so they name the finding under any seed.
"""

from collections.abc import Iterator
from itertools import combinations

from pytest_arthook.scenarios.generated.cases import Call, Case, Collect, Does, Hook, Unhook
from pytest_arthook.scenarios.generated.classes import INTERFACES, Method
from pytest_arthook.scenarios.generated.values import PLAIN_THROWN

PLAIN = "a plain method"
_UNHOOKING, _SUBCLASS = "unhooking", "a subclass"
# A case can gain these as it gets simpler.
HARMLESS = frozenset([_UNHOOKING, _SUBCLASS])
_FEW_PARAMETERS = 3


def traits_of(case: Case) -> frozenset[str]:
    methods = case.used_methods()
    traits = {each for method in methods for each in _of_method(method)}
    traits |= {_of_pair(*pair) for pair in combinations(methods, 2)}
    traits |= {each for call in case.calls() for each in _of_call(case, call)}
    traits |= {each for hook in case.hooks for each in _of_hook(hook)}
    return frozenset(traits.union(_of_order(case)) - {""})


def name_of(traits: frozenset[str]) -> str:
    return ", ".join(sorted(traits)) or PLAIN


def _of_method(method: Method) -> Iterator[str]:
    yield from method.modifiers - {"abstract"}
    if method.owner in INTERFACES:
        is_default = not (method.is_static or method.is_abstract)
        yield "a default method" if is_default else "an interface"
    if method.is_constructor:
        yield "a constructor"
    if method.calls_super:
        yield "a call of super"
    if method.result not in ("void", "int"):
        yield f"{method.result} result"
    if len(method.types) > _FEW_PARAMETERS:
        yield "many parameters"
    yield from (f"{each} parameter" for each in method.types if each != "int")
    yield _edge(method.pick)


def _of_pair(one: Method, other: Method) -> str:
    if one.name != other.name:
        return ""
    return "overloads" if one.owner == other.owner else "one name in two classes"


def _of_call(case: Case, call: Call) -> Iterator[str]:
    method = case.family.by_id[call.method]
    yield from (call.route.value, call.manner.value, _edge(call.pick), _twin(call.copy))
    if call.thrown:
        yield from ("an original that throws", _thrown(call.thrown))
    has_receiver = not (method.is_static or method.is_constructor)
    if has_receiver and call.receiver != case.family.receivers(method.owner)[0]:
        yield _SUBCLASS


def _of_hook(hook: Hook) -> Iterator[str]:
    yield from (hook.does.value, _edge(hook.pick), _twin(hook.copy), _thrown(hook.thrown))
    if hook.does.replaces:
        yield Does.RETURNS_INSTEAD.value


def _of_order(case: Case) -> Iterator[str]:
    targets = [(each.method, each.copy) for each in case.hooks]
    if len(set(targets)) < len(targets):
        yield "two hooks on a method"
    if any(isinstance(each, Unhook) for each in case.steps):
        yield _UNHOOKING
    if any(isinstance(each, Collect) for each in case.steps):
        yield "a GC"
    if any(isinstance(each, Call) for each in case.steps[:-1]):
        yield "an earlier call"


def _edge(pick: int) -> str:
    return "edge values" if pick else ""


def _twin(copy: int) -> str:
    return "a second class loader" if copy else ""


def _thrown(kind: str) -> str:
    return "" if kind == PLAIN_THROWN else kind
