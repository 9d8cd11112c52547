"""C++ names as people read them."""

import re
from functools import lru_cache

import cpp_demangle

# A name's back-references can expand exponentially, and no real one is this long.
LONGEST_MANGLED_NAME = 1024
# Android's linker prefixes its own symbols.
_MANGLED = re.compile(r"(?:__dl_)?(_Z[\w.$]+)", re.ASCII)


@lru_cache(maxsize=4096)
def demangle(symbol: str) -> str:
    found = _MANGLED.fullmatch(symbol) if len(symbol) <= LONGEST_MANGLED_NAME else None
    try:
        return (found and cpp_demangle.demangle(found[1])) or symbol
    except ValueError:
        return symbol
