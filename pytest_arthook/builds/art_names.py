"""The names of ART that stand in a build's libraries and its Java."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pytest_arthook.builds.build import Build
from pytest_arthook.toolchain.elf import constants_of
from pytest_arthook.toolchain.jars import read_jar
from pytest_arthook.toolchain.mangling import function_of
from pytest_arthook.toolchain.symbol_tables import SymbolTables

# A prefix with more matches than this is a piece from which the build puts names together.
MAX_PREFIX_MATCHES = 64
_MANGLED = r"_Z(?:T[VIS])?N?K?\d*3art\w+(?:\.[\w.]+)?"
# Such a word may as well be the name of a field, so it counts only if some ART has it.
_PLAIN = r"(?:art[A-Z_]|[NMn]terp|ExecuteNterp|ExecuteMterp|JNI_Get|JNI_Create)\w+"
_SURELY_OF_ART = ("_Z", "art_quick_", "art_jni_")
# In a library a name ends with a zero. A class file has its length before it.
_IN_LIBRARY = re.compile(rf"({_MANGLED}|{_PLAIN})\0".encode())
_IN_CLASS = re.compile(rf"(?s)\x01([\0-\3].)(?=({_MANGLED}|{_PLAIN}))".encode())


def names_in(build: Build, abi: str, arts: Sequence[SymbolTables]) -> list[str]:
    """`arts` are those at hand."""

    def counts(name: str) -> bool:
        matches = max(len(each.listings_of(name)) for each in arts)
        if not name.startswith(_SURELY_OF_ART):
            return matches > 0
        is_piece = name.endswith("_") and name[0] != "_"
        return matches <= MAX_PREFIX_MATCHES and not is_piece and function_of(name) != ("art",)

    texts = {*_in_classes(build.classes)}
    for library in build.libraries(abi):
        texts.update(_IN_LIBRARY.findall(constants_of(library)))
    return sorted(filter(counts, (each.decode() for each in texts)))


def mentions(build: Build, abi: str, word: str) -> bool:
    contents = [*map(constants_of, build.libraries(abi)), *read_jar(build.classes).values()]
    return any(word.encode() in each for each in contents)


def _in_classes(jar: Path) -> Iterator[bytes]:
    for content in read_jar(jar).values():
        for length, text in _IN_CLASS.findall(content):
            if len(text) >= (count := int.from_bytes(length, "big")):
                yield text[:count]
