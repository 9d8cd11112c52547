"""Finds, in a library's machine code, the instructions at which a pause can matter.

A stale or half-written value does harm only where it is loaded, stored or passed on. So those are
the calls, and the accesses to memory other than the stack.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from pytest_arthook.core.errors import BuildError
from pytest_arthook.toolchain.functions import function_names, functions_in, import_stubs

_CALL = re.compile(r"(notrack |bnd )?call|bl|blr\w*")
_JUMP = re.compile(r"(notrack |bnd )?jmp|b|br")
_NO_ACCESS = re.compile(r"lea|nop|prefetch\w*|prfm")
_STACK = re.compile(r"\[(sp|x29|rsp)\b|[fg]s:")
_MEMORY = re.compile(r"(?<![\w.])\[")
# A trap between the two would make the store fail for ever.
_LOAD_EXCLUSIVE = re.compile(r"lda?x[rp]\w?")
_STORE_EXCLUSIVE = re.compile(r"stl?x[rp]\w?|clrex")
_LONGEST_EXCLUSIVE = 16


@dataclass(frozen=True)
class Instruction:
    offset: int
    text: str
    # The offset of the one that runs next, where a breakpoint can go there too.
    following: int | None
    # The name of its function, as the library has it.
    symbol: str | None
    # Its function's address, and where it leads if it calls or jumps within the library.
    function: int
    target: int | None


def instructions_in(library: Path) -> list[Instruction]:
    # Slow to import, and needed once for each build.
    from elftools.elf.elffile import ELFFile

    is_x86 = {"EM_X86_64": True, "EM_AARCH64": False}
    try:
        with library.open("rb") as file:
            elf = ELFFile(file)
            decoder, names = _decoder(is_x86[elf["e_machine"]]), function_names(elf)
            decoder.skipdata = True
            functions, stubs = list(functions_in(elf, decoder)), import_stubs(elf)
            found = [
                each
                for start, code in functions
                for each in _telling(
                    list(decoder.disasm_lite(code, start)), names.get(start), stubs
                )
            ]
    # On a damaged file, pyelftools raises errors of almost any type.
    except Exception as error:
        raise BuildError(f"cannot read the code of {library.name}: {error!r}") from error
    if not functions:
        raise BuildError(f"{library.name} has no section of code, in which its sites are found")
    return sorted({each.offset: each for each in found}.values(), key=lambda each: each.offset)


@lru_cache(maxsize=4096)
def disassembled(code: bytes, abi: str) -> str:
    """The first instruction. A branch's target is given from the instruction itself."""
    for _, _, name, operands in _decoder(abi == "x86_64").disasm_lite(code, 0, count=1):
        return f"{name} {operands}".replace(" ptr ", " ").strip()
    return f".byte {code[:4].hex(' ')}"


def _decoder(is_x86: bool) -> Any:
    # Slow to import, and many commands do not need it.
    import capstone

    if is_x86:
        return capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
    return capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)


def _telling(
    code: Sequence[tuple[int, int, str, str]], symbol: str | None, stubs: Mapping[int, str]
) -> Iterator[Instruction]:
    if not code:
        return
    start, end, exclusive = code[0][0], code[-1][0] + code[-1][1], 0
    has_frame_pointer = any(each[2:] == ("mov", "rbp, rsp") for each in code[:8])
    for offset, size, name, operands in code:
        if exclusive:
            exclusive = 0 if _STORE_EXCLUSIVE.fullmatch(name) else exclusive - 1
            continue
        exclusive = _LONGEST_EXCLUSIVE if _LOAD_EXCLUSIVE.fullmatch(name) else 0
        is_local = _STACK.search(operands) or (has_frame_pointer and "[rbp" in operands)
        is_access = _MEMORY.search(operands) and not is_local and not _NO_ACCESS.fullmatch(name)
        is_jump = _JUMP.fullmatch(name)
        if _CALL.fullmatch(name) or is_access or (is_jump and _leaves(operands, start, end)):
            has_next = not is_jump and not exclusive and offset + size < end
            target = _target(operands)
            text = f"{name} {stubs.get(target or 0, operands)}".replace(" ptr ", " ")
            following = offset + size if has_next else None
            inner = None if target in stubs else target
            yield Instruction(offset, text, following, symbol, start, inner)


def _leaves(operands: str, start: int, end: int) -> bool:
    """A tail call. One through a register may be that, or a switch."""
    return not start <= (_target(operands) or end) < end


def _target(operands: str) -> int | None:
    direct = re.fullmatch(r"#?(0x[0-9a-f]+)", operands)
    return int(direct[1], 16) if direct else None
