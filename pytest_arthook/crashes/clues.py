"""Spells out a crash as the texts in which a signature's patterns are searched."""

import re
from collections.abc import Iterable

from pytest_arthook.crashes.model import Crash
from pytest_arthook.crashes.stack import bare_name

TOP_FRAMES = 8
STACK_FRAMES = 256

# Where concurrent copying keeps its regions. Android 8.1 to 10 protect those that a GC has emptied.
_REGION_SPACE = range(0x12C00000, 0x52C00000)
_OBJECT_ALIGNMENT = 8
_FARTHEST_FIELD = 0x80
_COLLECTOR = re.compile(r"(concurrent (?:copying|mark compact)) GC freed|CollectorType(CC|CMC) GC")
_COLLECTOR_TYPES = {"CC": "concurrent copying", "CMC": "concurrent mark compact"}


def clues_in(crash: Crash, log: Iterable[str]) -> dict[str, str]:
    """One that is unknown is empty."""
    said = "\n".join([*crash.log, *log])
    message = "\n".join(filter(None, [crash.abort_message, crash.cause]))
    stack, collector = _spelled(crash, STACK_FRAMES), _COLLECTOR.search(said)
    offset = crash.frames[0].offset if crash.frames else None
    return {
        "signal": " ".join(filter(None, [crash.signal, crash.code, crash.exception])),
        "thread": crash.thread or "",
        "message": message,
        "fault": _hex(crash.fault_addr),
        "pc": _hex(_pc(crash)),
        "offset": "" if offset is None else str(offset),
        "moved_field": " ".join(map(hex, _offsets_in_a_moved_object(crash))),
        "page_size": str(crash.page_size or ""),
        "collector": (collector[1] or _COLLECTOR_TYPES[collector[2]]) if collector else "",
        "top": _spelled(crash, TOP_FRAMES),
        "stack": stack,
        "log": said,
        "anywhere": "\n".join([stack, message, said]),
    }


def _hex(number: int | None) -> str:
    return "" if number is None else hex(number)


def _spelled(crash: Crash, count: int) -> str:
    return " < ".join(f"{bare_name(each)} @{each.module or ''}" for each in crash.frames[:count])


def _pc(crash: Crash) -> int | None:
    for name in ("pc", "rip", "eip"):
        if name in crash.registers:
            return crash.registers[name]
    # Only outside every mapping is a frame's pc not relative.
    is_unmapped = crash.frames and crash.frames[0].module in ("<unknown>", None)
    return crash.frames[0].pc if is_unmapped else None


def _offsets_in_a_moved_object(crash: Crash) -> list[int]:
    """A register still has the object's old address, so the field that was read shows its kind."""
    fault = crash.fault_addr or 0
    if crash.code != "SEGV_ACCERR" or fault not in _REGION_SPACE:
        return []
    objects = (each for each in crash.registers.values() if each % _OBJECT_ALIGNMENT == 0)
    return sorted({fault - each for each in objects if 0 <= fault - each < _FARTHEST_FIELD})
