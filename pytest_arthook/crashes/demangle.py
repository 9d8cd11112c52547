"""C++ names as people read them."""

import math
import re
from collections import Counter
from functools import lru_cache

import cpp_demangle

# A name's back-references can expand exponentially: 250 characters to gigabytes.
MAX_POSSIBLE_CHARACTERS = 2**23
LONGEST_NAME = 8192
_BACK_REFERENCE = re.compile(r"[ST][0-9A-Z]{0,3}_")
# Android's linker prefixes its own symbols.
_MANGLED = re.compile(r"(?:__dl_)?(_Z[\w.$]+)", re.ASCII)


@lru_cache(maxsize=4096)
def demangle(symbol: str) -> str:
    found = _MANGLED.fullmatch(symbol)
    if found is None or _longest_expansion(symbol) > MAX_POSSIBLE_CHARACTERS:
        return symbol
    try:
        name: str = cpp_demangle.demangle(found[1])
    except ValueError:
        return symbol
    return name if 0 < len(name) <= LONGEST_NAME else symbol


def _longest_expansion(symbol: str) -> int:
    """At worst, each reference stands for all that came before it."""
    uses = Counter(_BACK_REFERENCE.findall(symbol))
    return len(symbol) * math.prod(count + 1 for count in uses.values())
