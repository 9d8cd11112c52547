"""Writes a family as Java, for the search and for a printed test alike."""

from collections.abc import Iterator, Sequence

from pytest_arthook.scenarios.generated.cases import result_of
from pytest_arthook.scenarios.generated.classes import (
    CONSTRUCTOR,
    INTERFACES,
    UNRELATED,
    VISIBILITIES,
    Family,
    Method,
)
from pytest_arthook.scenarios.generated.values import NAN

IMPORTS = [f"import static arthook.generated.{each}.*;" for each in ("Steps", "Values")]
# As in Families.java.
_PACKAGE = "arthook.generated.case00000"
_IN_JAVAS_ORDER = ("protected", "private", "static", "final", "synchronized", "strictfp")
_FROM_BITS = {"f": "Float.intBitsToFloat({})", "d": "Double.longBitsToDouble({}L)"}


def family_source(family: Family, number: int) -> str:
    """The class `FamilyN`, which implements Family.java."""

    def switch(on: str, branches: Iterator[str]) -> str:
        return f"{{ switch ({on}) {{\n{chr(10).join(branches)}\n}} throw new AssertionError(); }}"

    def call(method: Method) -> str:
        arguments = [f"({kind}) arguments[{at}]" for at, kind in enumerate(method.types)]
        return returning(method, direct_call(method, f"(({method.owner}) receiver)", arguments))

    kinds = (*family.classes, "Object", "Integer", "Object[]", "int[]")
    types = (f'if (name.equals("{each}")) return {each}.class;' for each in kinds)
    members = (f"case {each.id}: return {member(each)};" for each in family.methods)
    calls = (f"case {each.id}: {call(each)}" for each in family.methods if not each.is_bridge)
    lines = [
        f"package {_PACKAGE};",
        *IMPORTS,
        f"public final class Family{number} implements arthook.generated.Family {{",
        *class_lines(family),
        f"public Class<?> type(String name) {{ {' '.join(types)} throw new AssertionError(); }}",
        "public java.lang.reflect.Member member(int method) throws NoSuchMethodException",
        switch("method", members),
        "public Object call(int method, Object receiver, Object[] arguments)",
        switch("method", calls),
        "}",
    ]
    return "\n".join(lines)


def class_lines(family: Family) -> Iterator[str]:
    """Its classes, to be nested in another."""
    for owner in family.classes:
        parent = "".join(family.ancestors(owner)[:1])
        is_implemented = parent in INTERFACES and owner not in INTERFACES
        head = f"public {'interface' if owner in INTERFACES else 'static class'} {owner}"
        head += f" {'implements' if is_implemented else 'extends'} {parent}" if parent else ""
        own = [each for each in family.methods if each.owner == owner and not each.is_bridge]
        body = [f"    {_declaration(family, each)}" for each in own]
        constructors = [each.types for each in own if each.name == CONSTRUCTOR]
        if constructors and () not in constructors and len(family.receivers(owner)) > 1:
            body.append(f"    {owner}() {{}}")
        yield from [f"{head} {{", *body, "}"] if body else [f"{head} {{}}"]


def member(method: Method, twin: str = "{}") -> str:
    """`twin` is a format that leads from a class or a member to its copy."""
    types = [f"{each}.class" for each in method.types]
    if method.is_constructor:
        return twin.format(f"{method.owner}.class.getDeclaredConstructor({', '.join(types)})")
    words = ", ".join([f'"{method.name}"', *types])
    declared = twin.format(f"{method.owner}.class.getDeclaredMethod({words})")
    return f"bridgeTo({declared})" if method.is_bridge else declared


def direct_call(method: Method, receiver: str, arguments: Sequence[str]) -> str:
    if method.is_constructor:
        return f"new {method.owner}({', '.join(arguments)})"
    return f"{method.owner if method.is_static else receiver}.{method.name}({', '.join(arguments)})"


def returning(method: Method, call: str) -> str:
    is_void = method.result == "void" and not method.is_constructor
    return f"{call}; return null;" if is_void else f"return {call};"


def expression(value: str, twin: str = "{}") -> str:
    """The Java for a value as a trace shows it."""
    kind, is_object, number = value.partition("#")
    if is_object:
        is_own = len(kind) == len(UNRELATED)
        return f"the({(twin if is_own else '{}').format(f'{kind}.class')}, {number})"
    if value.startswith(NAN):
        return _FROM_BITS[value[-1]].format(value[len(NAN) : -1])
    return value.replace("'", '"')


def as_varargs(expressions: Sequence[str]) -> list[str]:
    """Java would take a lone null or array for the whole list."""
    is_lone = len(expressions) == 1 and expressions[0].startswith(("null", "the(Object[]"))
    return [f"(Object) {expressions[0]}"] if is_lone else list(expressions)


def _declaration(family: Family, method: Method) -> str:
    names, types = [f"p{at}" for at in range(len(method.types))], list(method.types)
    if "varargs" in method.modifiers:
        types[-1] = f"{types[-1].removesuffix('[]')}..."
    words = [each for each in _IN_JAVAS_ORDER if each in method.modifiers]
    if method.owner in INTERFACES:
        words = words if method.is_static or method.is_abstract else ["default", *words]
    elif method.modifiers.isdisjoint(VISIBILITIES):
        words = ["public", *words]
    words += [method.owner] if method.is_constructor else [method.result, method.name]
    head = f"{' '.join(words)}({', '.join(map(' '.join, zip(types, names, strict=True)))})"
    if method.is_abstract:
        return f"{head};"
    body = [f"{_super(family, method)}({', '.join(names)});"] if method.calls_super else []
    names = ["(Object) p0"] if method.types == ("Object[]",) else names
    given = [f'"{method.label}"', f"{method.owner}.class" if method.is_static else "this", *names]
    body.append(f"{'ranLocked' if 'synchronized' in words else 'ran'}({', '.join(given)});")
    body += [] if method.result == "void" else [f"return {expression(result_of(method))};"]
    return f"{head} {{ {' '.join(body)} }}"


def _super(family: Family, method: Method) -> str:
    if method.is_constructor:
        return "super"
    parent = family.ancestors(method.owner)[0]
    return f"{f'{parent}.' if parent in INTERFACES else ''}super.{method.name}"
