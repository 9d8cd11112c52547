"""Makes families and cases from a seed.

Each case draws on only some of what there is. So rare things meet often, and a fault in one thing
leaves most cases free to try the others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from random import Random
from typing import TypeVar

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
from pytest_arthook.scenarios.generated.classes import (
    CONSTRUCTOR,
    INTERFACES,
    UNRELATED,
    VISIBILITIES,
    Family,
    Method,
    Parameter,
)
from pytest_arthook.scenarios.generated.values import PICKS, THROWN, TYPES, UNCHECKED

CASES_PER_FAMILY = 10
_SIGNATURES_PER_FAMILY = 7
_CLASS_ODDS = {"I": 0.5, "J": 0.2, "A": 1, "B": 0.7, "C": 0.4, UNRELATED: 1}
_MODIFIER_ODDS = {"final": 0.2, "synchronized": 0.25, "strictfp": 0.1, "varargs": 0.5}
# The long ones are past any CPU's registers, and the last is near the most that Java allows.
_PARAMETER_COUNTS = (*(0, 0, 1, 1, 1, 2, 2, 3, 4, 6, 9, 13, 20) * 2, 40, 120)
_TRIES = 6

_Item = TypeVar("_Item")


def cases_of(seed: int) -> Iterator[Case]:
    """Without end, so that a longer search begins with the cases of a shorter one."""
    for number in count():
        random = Random(f"{seed} {number}")
        family = _family(random)
        yield from (_StepMaker(random, family).case() for _ in range(CASES_PER_FAMILY))


def _some(random: Random, items: Sequence[_Item], odds: float) -> list[_Item]:
    return [each for each in items if random.random() < odds] or [random.choice(items)]


def _family(random: Random) -> Family:
    classes = tuple(name for name, odds in _CLASS_ODDS.items() if random.random() < odds)
    family = Family(classes, ())
    for _ in range(_SIGNATURES_PER_FAMILY):
        first = _signature(random, family)
        # From below, as an abstract method needs its body to be there.
        for owner in reversed(_some(random, classes, 0.4)):
            family = _with_one(random, family, replace(first, owner=owner))
    for method in family.methods:
        if random.random() < 0.6:
            family = _changed(family, replace(method, calls_super=True))
        family = _with_narrower_override(family, method)
    return family if family.methods else _family(random)


def _signature(random: Random, family: Family) -> Method:
    """Half are close to an earlier one, as those are what a framework confuses."""
    kinds = _some(random, TYPES, random.choice((0.15, 0.6)))
    name = random.choice(("f", "f", "g", "h", CONSTRUCTOR))
    types = [random.choice(kinds) for _ in range(random.choice(_PARAMETER_COUNTS))]
    if family.methods and random.random() < 0.5:
        like = random.choice(family.methods)
        name, types = like.name, list(like.types)
        at, other = random.randrange(len(types) + 1), random.choice(TYPES)
        changed = [*types[:at], other, *types[at + 1 :]]
        types = random.choice((changed, changed, types[::-1], types[:-1], types))
    parameters = tuple(Parameter(kind, slot) for slot, kind in enumerate(types))
    if name == CONSTRUCTOR:
        return Method(0, "", name, parameters)
    result = random.choice((*TYPES, "void", "void", "Object", "Object"))
    modifiers = frozenset(["static"] if random.random() < 0.35 else [])
    return Method(0, "", name, parameters, result, modifiers)


def _with_one(random: Random, family: Family, method: Method) -> Family:
    """Unchanged if no modifiers are found that Java allows there."""
    for _ in range(_TRIES):
        odds = {"abstract": 0.5} if method.owner in INTERFACES else _MODIFIER_ODDS
        added = {name for name, each in odds.items() if random.random() < each}
        if method.owner not in INTERFACES and random.random() < 0.5:
            added.add(random.choice(VISIBILITIES))
        if not "".join(method.types[-1:]).endswith("[]"):
            added.discard("varargs")
        if method.is_constructor:
            added &= {"varargs", *VISIBILITIES}
        pick = random.choice((0, random.randint(1, PICKS)))
        new = replace(method, id=len(family.methods), modifiers=method.modifiers | added, pick=pick)
        if (larger := replace(family, methods=(*family.methods, new))).is_valid:
            return larger
    return family


def _changed(family: Family, method: Method) -> Family:
    methods = tuple(method if each.id == method.id else each for each in family.methods)
    return changed if (changed := replace(family, methods=methods)).is_valid else family


def _with_narrower_override(family: Family, method: Method) -> Family:
    if method.result != "Object" or method.is_static:
        return family
    owner, number = family.receivers(method.owner)[-1], len(family.methods)
    override = Method(number, owner, method.name, method.parameters, "String")
    bridge = replace(override, id=number + 1, result="Object", modifiers=frozenset(["bridge"]))
    larger = replace(family, methods=(*family.methods, override, bridge))
    return larger if larger.is_valid else family


class _StepMaker:
    """It knows no promises. `model.fitted` takes out what an adapter is not held to."""

    def __init__(self, random: Random, family: Family) -> None:
        def odds(of_any: float, of_each: float) -> float:
            return of_each if random.random() < of_any else 0

        self._random, self._family, self._ids = random, family, count()
        self._behaviours = [Does.WATCHES, *_some(random, list(Does), 0.25)]
        self._routes = [Route.DIRECT, *_some(random, list(Route), 0.4)]
        self._throwing, self._edges = odds(0.5, 0.35), odds(0.6, 0.6)
        self._hooking_twice = odds(0.35, 0.5)
        self._manners = {
            Manner.ON_NEW_THREAD: odds(0.2, 0.4),
            Manner.WHILE_INTERRUPTED: odds(0.15, 0.4),
            Manner.REPEATED: odds(0.12, 0.15),
        }
        self._unhooking, self._collecting = odds(0.7, 2), odds(0.2, 0.7)
        copies = (0, 1) if random.random() < 0.2 else (0,)
        self._targets = [(method, copy) for method in self._few_methods() for copy in copies]
        self._hooks: list[Hook] = []

    def case(self) -> Case:
        makers = (self._hook, self._any_call, self._unhook, self._collect)
        weights = (3, 5, self._unhooking, self._collecting)
        chosen = self._random.choices(makers, weights, k=self._random.randint(3, 20))
        steps = [self._hook(), *(make() for make in chosen)]
        steps += (self._call(*target, [Route.DIRECT]) for target in self._targets)
        return Case(self._family, tuple(steps))

    def _few_methods(self) -> list[Method]:
        methods = [each for each in self._family.methods if not each.is_abstract]
        first = self._random.choice(methods)
        weights = [
            1 + 3 * (each.name == first.name) + 6 * (each.signature == first.signature)
            for each in methods
        ]
        others = self._random.choices(methods, weights, k=self._random.randint(0, 4))
        return list(dict.fromkeys([first, *others]))

    def _hook(self) -> Step:
        random, taken = self._random, {(each.method, each.copy) for each in self._hooks}
        free = [(method, copy) for method, copy in self._targets if (method.id, copy) not in taken]
        if not (targets := self._targets if random.random() < self._hooking_twice else free):
            return self._any_call()
        method, copy = random.choice(targets)
        hook = Hook(next(self._ids), method.id, copy, random.choice(self._behaviours), self._pick())
        if hook.does.throws:
            hook = replace(hook, thrown=random.choice(THROWN if hook.does.replaces else UNCHECKED))
        if hook.does.calls:
            routes = [each for each in self._routes if each is not Route.ORIGINAL]
            call = self._call(*random.choice(self._targets), routes)
            hook = replace(hook, call=replace(call, manner=Manner.PLAIN))
        self._hooks.append(hook)
        return hook

    def _unhook(self) -> Step:
        if not self._hooks:
            return self._hook()
        return Unhook(next(self._ids), self._hooks.pop(self._random.randrange(len(self._hooks))).id)

    def _collect(self) -> Step:
        return Collect(next(self._ids))

    def _any_call(self) -> Step:
        return self._call(*self._random.choice(self._targets), self._routes)

    def _call(self, method: Method, copy: int, routes: Sequence[Route]) -> Call:
        random, route = self._random, self._random.choice(routes)
        receivers = self._family.receivers(method.owner)
        receiver = random.choice((receivers[0], random.choice(receivers)))
        if route is not Route.ORIGINAL and not method.is_static:
            own = [] if method.is_bridge else [method]
            method = random.choice([*own, *own, *self._family.overridden(method)])
        thrown = random.choice(THROWN) if random.random() < self._throwing else None
        manners = (each for each, odds in self._manners.items() if random.random() < odds)
        manner = next(manners, Manner.PLAIN)
        return Call(next(self._ids), method.id, receiver, copy, route, self._pick(), thrown, manner)

    def _pick(self) -> int:
        return self._random.randint(1, PICKS) if self._random.random() < self._edges else 0
