"""A family of generated classes, with Java's rules for what may be declared and what a call runs.

The interfaces I and J and the classes A, B and C form one line of descent, of which a family has
any part. D is related to none.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

INTERFACES = ("I", "J")
DESCENT = (*INTERFACES, "A", "B", "C")
UNRELATED = "D"
CONSTRUCTOR = "<init>"
# From the narrowest. A method with none of them is public.
VISIBILITIES = ("private", "package-private", "protected")


@dataclass(frozen=True)
class Parameter:
    type: str
    # Decides its values, which so stay the same when another parameter is dropped.
    slot: int


@dataclass(frozen=True)
class Method:
    id: int
    owner: str
    name: str
    parameters: tuple[Parameter, ...] = ()
    result: str = "void"
    # Java's, with `package-private`, `varargs` and `bridge`.
    modifiers: frozenset[str] = frozenset()
    # It first calls what it overrides, or the constructor above with the same parameters.
    calls_super: bool = False
    # Chooses the value that it returns, as in `values.value`.
    pick: int = 0

    @cached_property
    def types(self) -> tuple[str, ...]:
        return tuple(each.type for each in self.parameters)

    @cached_property
    def signature(self) -> tuple[str, tuple[str, ...]]:
        return self.name, self.types

    @property
    def is_constructor(self) -> bool:
        return self.name == CONSTRUCTOR

    @property
    def is_static(self) -> bool:
        return "static" in self.modifiers

    @property
    def is_bridge(self) -> bool:
        return "bridge" in self.modifiers

    @property
    def is_abstract(self) -> bool:
        return "abstract" in self.modifiers

    @property
    def is_inherited(self) -> bool:
        is_of_its_interface = self.is_static and self.owner in INTERFACES
        return not (self.is_constructor or is_of_its_interface or "private" in self.modifiers)

    @property
    def label(self) -> str:
        name = self.owner if self.is_constructor else f"{self.owner}.{self.name}"
        return f"{name}({', '.join(self.types)})"


@dataclass(frozen=True)
class Family:
    # In the order of DESCENT, and then UNRELATED.
    classes: tuple[str, ...]
    methods: tuple[Method, ...]

    @cached_property
    def by_id(self) -> dict[int, Method]:
        return {each.id: each for each in self.methods}

    def ancestors(self, owner: str) -> list[str]:
        """The nearest first."""
        above = () if owner == UNRELATED else DESCENT[: DESCENT.index(owner)]
        return [each for each in reversed(above) if each in self.classes]

    def receivers(self, owner: str) -> list[str]:
        """The classes whose objects are of that type, the nearest first."""
        below = (each for each in self.classes if each == owner or owner in self.ancestors(each))
        return [each for each in below if each not in INTERFACES]

    def overridden(self, method: Method) -> list[Method]:
        """What it overrides or hides, the nearest first."""
        above = self._declared(method.signature, self.ancestors(method.owner))
        return [each for each in above if each.is_inherited]

    def dispatched(self, named: Method, receiver: str) -> Method:
        """What a call that names this method runs."""
        if named.is_static or not named.is_inherited:
            return named
        candidates = self._declared(named.signature, [receiver, *self.ancestors(receiver)])
        return next(each for each in candidates if each.result == named.result)

    def called_first(self, method: Method) -> Method | None:
        """What its body calls before it does anything else."""
        if method.is_bridge:
            alike = self._declared(method.signature, [method.owner])
            return next((each for each in alike if not each.is_bridge), None)
        if not method.is_constructor:
            return next(iter(self.overridden(method)), None) if method.calls_super else None
        above = self.ancestors(method.owner)
        if method.calls_super:
            return next(self._declared(method.signature, above[:1]), None)
        return next(self._declared((CONSTRUCTOR, ()), above), None)

    def reached(self, method: Method) -> list[Method]:
        """It, and all that its body runs."""
        callee = self.called_first(method)
        return [method, *(self.reached(callee) if callee else ())]

    @cached_property
    def is_valid(self) -> bool:
        """javac takes it, and makes just the bridges that it lists."""
        keys = {(each.owner, each.signature, each.is_bridge) for each in self.methods}
        return len(keys) == len(self.methods) and all(map(self._may_declare, self.methods))

    def _declared(self, signature: object, owners: list[str]) -> Iterator[Method]:
        alike = [each for each in self.methods if each.signature == signature]
        return (each for owner in owners for each in alike if each.owner == owner)

    def _may_declare(self, method: Method) -> bool:
        named = {method.owner, *({method.result, *method.types} & {UNRELATED})}
        if not (named <= set(self.classes) and _has_fitting_modifiers(method)):
            return False
        callee, above = self.called_first(method), self.overridden(method)
        if method.is_bridge:
            is_last = self.receivers(method.owner) == [method.owner]
            return is_last and bool(above and callee and callee.result != method.result)
        if method.calls_super and (not callee or callee.is_abstract or method.is_static):
            return False
        own = list(self._declared(method.signature, self.receivers(method.owner)[:1]))
        if method.is_abstract and not own:
            return False
        results = {each.result for each in self._declared(method.signature, [method.owner])}
        is_narrowed = results == {"Object", "String"}
        wanted = "Object" if is_narrowed else method.result
        return all(each.result == wanted and _may_override(method, each) for each in above)


def _has_fitting_modifiers(method: Method) -> bool:
    modifiers = method.modifiers - {"varargs"}
    if "varargs" in method.modifiers and not "".join(method.types[-1:]).endswith("[]"):
        return False
    if method.owner in INTERFACES:
        allowed = {"abstract"} if method.is_abstract else {"static", "strictfp"}
        is_bare = not (method.is_abstract and method.calls_super)
        return not method.is_constructor and modifiers <= allowed and is_bare
    if method.is_constructor:
        return modifiers <= set(VISIBILITIES) and method.result == "void"
    return not method.is_abstract


def _may_override(lower: Method, upper: Method) -> bool:
    def width(method: Method) -> int:
        given = (at for at, each in enumerate(VISIBILITIES) if each in method.modifiers)
        return next(given, len(VISIBILITIES))

    is_alike = lower.is_static == upper.is_static and width(lower) >= width(upper)
    return is_alike and "final" not in upper.modifiers
