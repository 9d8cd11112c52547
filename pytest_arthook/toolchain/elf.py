"""What a native library needs and offers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pytest_arthook.core.errors import BuildError

_T = TypeVar("_T")
_ALLOCATED, _CODE = 2, 4


@dataclass(frozen=True)
class Library:
    needs: tuple[str, ...]
    # The least alignment of a loaded segment, which is the largest page size that it can run on.
    alignment: int
    machine: str
    path: Path

    @property
    def imports(self) -> frozenset[str]:
        """Those that must be there, so not the weak ones."""
        return _symbols(self.path)[0]

    @property
    def exports(self) -> frozenset[str]:
        return _symbols(self.path)[1]


@cache
def read_library(path: Path) -> Library:
    """For files in the cache, which never change."""

    def read(elf: Any) -> Library:
        tags = (
            tag for each in elf.iter_segments("PT_DYNAMIC") for tag in each.iter_tags("DT_NEEDED")
        )
        needs = tuple(tag.needed for tag in tags)
        alignment = min(each["p_align"] for each in elf.iter_segments("PT_LOAD"))
        return Library(needs, alignment, elf["e_machine"], path)

    return _with_elf(path, read)


@cache
def _symbols(path: Path) -> tuple[frozenset[str], frozenset[str]]:
    def read(elf: Any) -> tuple[frozenset[str], frozenset[str]]:
        every = [
            symbol for each in elf.iter_sections("SHT_DYNSYM") for symbol in each.iter_symbols()
        ]
        undefined = [symbol for symbol in every if symbol["st_shndx"] == "SHN_UNDEF"]
        imports = {each.name for each in undefined if each["st_info"]["bind"] == "STB_GLOBAL"}
        return frozenset(imports), frozenset(s.name for s in every if s["st_shndx"] != "SHN_UNDEF")

    return _with_elf(path, read)


def constants_of(path: Path) -> bytes:
    """What is loaded and is neither code nor a table of the linker's."""

    def read(elf: Any) -> bytes:
        sections = elf.iter_sections("SHT_PROGBITS")
        loaded = (x for x in sections if x["sh_flags"] & (_ALLOCATED | _CODE) == _ALLOCATED)
        return b"\0".join(each.data() for each in loaded)

    return _with_elf(path, read)


def _with_elf(path: Path, read: Callable[[Any], _T]) -> _T:
    from elftools.elf.elffile import ELFFile

    try:
        with path.open("rb") as file:
            return read(ELFFile(file))
    # On a damaged file, pyelftools raises errors of almost any type.
    except Exception as error:
        raise BuildError(f"{path.parent.name}/{path.name} is no ELF library: {error}") from error
