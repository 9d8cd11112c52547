"""Generates the scenario that hooks a method of every argument and return shape."""

from collections.abc import Iterator
from pathlib import Path

from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.resources import device_app

# Each sets the sign bit and differs in both halves, so that a wrong width or register shows.
_VALUES = {
    "boolean": "{n} % 2 == 0",
    "byte": "(byte) (-100 - {n})",
    "char": "(char) (0xfe00 + {n})",
    "short": "(short) (-30000 - {n})",
    "int": "0x87654321 + {n}",
    "long": "0x8123456789abcdefL + {n}",
    "float": "-1.5e20f * ({n} + 1)",
    "double": "-2.25e200 / ({n} + 3)",
    "Object": "OBJECTS[{n} % OBJECTS.length]",
}
# Zeros between ones, so that a read of too many bytes shows as well as one of too few.
_ZEROS = {"boolean": "false", "byte": "(byte) 0", "char": "(char) 0", "short": "(short) 0"}
_ZEROS_SHAPE = "narrow zeros on the stack"
# No CPU has more than 8 argument registers of either kind.
_PAST_THE_REGISTERS = 10


def _shapes() -> Iterator[tuple[str, str, list[str]]]:
    """A name, the return type and the parameter types."""
    yield "void", "void", []
    for kind in _VALUES:
        yield kind.lower(), kind, [kind]
    yield "two longs", "long", ["long", "long"]
    yield "every type", "long", list(_VALUES)
    yield "many objects", "Object", ["Object"] * _PAST_THE_REGISTERS
    yield "many ints and floats", "float", ["int", "float"] * _PAST_THE_REGISTERS
    yield (
        "many longs and doubles",
        "double",
        ["int", "long", "float", "double"] * (_PAST_THE_REGISTERS // 2),
    )
    narrow = [each for kind in _ZEROS for each in (kind, "int")]
    # The second run of them lies at the other half of each 8 bytes.
    on_the_stack = ["int"] * _PAST_THE_REGISTERS + [*narrow, "int", *narrow]
    yield "narrow types on the stack", "short", on_the_stack
    yield _ZEROS_SHAPE, "boolean", on_the_stack


def _method_and_case(
    number: int, modifier: str, name: str, result: str, types: list[str]
) -> tuple[str, str]:
    parameters = ", ".join(f"{kind} p{n}" for n, kind in enumerate(types))
    names = ", ".join(f"p{n}" for n in range(len(types)))
    of_kind = _VALUES | _ZEROS if name == _ZEROS_SHAPE else _VALUES
    values = ", ".join(of_kind[kind].format(n=n) for n, kind in enumerate(types))
    value = "null" if result == "void" else _VALUES[result].format(n=12)
    returns = "" if result == "void" else f" return {value};"
    body = f"received = new Object[] {{{names}}};{returns}"
    method = f"{modifier}{result} m{number}({parameters}) {{ {body} }}"
    call = (
        f"{{ m{number}({values}); return null; }}" if result == "void" else f"m{number}({values})"
    )
    title = f"{modifier or 'instance '}{name}"
    sent = f"new Object[] {{{values}}}"
    return method, f'check(context, "{title}", "m{number}", {sent}, {value}, () -> {call});'


def shapes_source() -> Path:
    every = [(modifier, *shape) for modifier in ("static ", "") for shape in _shapes()]
    methods, cases = zip(
        *(_method_and_case(number, *each) for number, each in enumerate(every)), strict=True
    )
    text = device_app("scenarios", "Shapes.java").read_text(encoding="utf-8")
    text = text.replace("// The generated methods go here.", "\n    ".join(methods))
    text = text.replace("// The generated cases go here.", "\n        ".join(cases))
    return (
        cached(
            "generated", digest(text), lambda out: (out / "Shapes.java").write_text(text, "utf-8")
        )
        / "Shapes.java"
    )
