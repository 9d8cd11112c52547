"""What can be told from a C++ name as the compiler spells it."""

import re

from pytest_arthook.crashes.demangle import demangle

_START = re.compile(r"_Z(?:T[VIS])?N?K?")
_PART = re.compile(r"L?(\d{1,4})|([CD])\d")


class Prefix(str):
    """A name that looks whole, and that a build was seen to use as the start of a longer one."""


def split_name(symbol: str) -> tuple[tuple[str, ...], str]:
    """The words of its nested name, such as `art`, `Heap` and `Trim`, and the text after them.

    A constructor's last word is `C` and a destructor's `D`. A name of C is one word.
    """
    if not (start := _START.match(symbol)):
        return (symbol.partition(".")[0],), ""
    at, words = start.end(), []
    while part := _PART.match(symbol, at):
        at = part.end() + int(part[1] or 0)
        words.append(part[2] or symbol[part.end() : at])
    return tuple(words), symbol[at:]


def function_of(symbol: str) -> tuple[str, ...]:
    """The same for every spelling of a function, whatever its parameters and its linkage."""
    return split_name(symbol)[0]


def is_prefix(name: str) -> bool:
    """It has no whole list of parameters, so a build can only look for what starts with it."""
    if isinstance(name, Prefix):
        return True
    return name.startswith("_Z") and "(" not in demangle(name).replace("(anonymous namespace)", "")


def has_internal_linkage(symbol: str) -> bool:
    """A static function, or one in an unnamed namespace. Android's compiler adds a suffix to it."""
    words, rest = split_name(symbol)
    nested = symbol[: len(symbol) - len(rest)]
    return "_GLOBAL__N_1" in words or any(f"L{len(x)}{x}" in nested for x in words[-1:])
