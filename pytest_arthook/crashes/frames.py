"""Reads one line of a stack."""

import re

from pytest_arthook.crashes.model import Frame

NATIVE_FRAME = re.compile(r"#(\d{2,4})\s{1,8}pc\s{1,8}(?:0x)?([0-9a-fA-F]{1,16})(?:\s+(.*))?$")
JAVA_FRAME = re.compile(r"(?:^|(?<=\s)|(?<=\\t))at ([^\s(]{1,500}\.[^\s(]{1,200}) ?\(([^()]*)\)")

_BUILD_ID = re.compile(r" ?\(BuildId: ?([0-9a-fA-F]*)\)?$")
_NOT_THE_NAME = re.compile(r" \((?:offset 0x[0-9a-f]+|deleted)\)| \[(?:arm|x86)[\w-]*::\w*\]$")
_OFFSET = re.compile(r"\+(\d{1,12})$")
_SOURCE = re.compile(r"([^:]+\.\w+)(?::(\d{1,9}))?")


def native_frame(found: re.Match[str]) -> Frame:
    rest = found[3] or ""
    if build_id := _BUILD_ID.search(rest):
        rest = rest[: build_id.start()]
    module, symbol = _split_symbol(_NOT_THE_NAME.sub("", rest))
    offset = _OFFSET.search(symbol)
    return Frame(
        module=module or None,
        symbol=(symbol[: offset.start()] if offset else symbol) or None,
        offset=int(offset[1]) if offset else None,
        pc=int(found[2], 16),
        build_id=build_id[1].lower() or None if build_id else None,
    )


def java_frame(found: re.Match[str]) -> Frame:
    source = _SOURCE.fullmatch(found[2])
    line = int(source[2]) if source and source[2] else None
    return Frame(symbol=found[1], file=source[1] if source else None, line=line)


def _split_symbol(text: str) -> tuple[str, str]:
    """A symbol holds brackets, and so can a mapping: `[anon:main space (region space)]`."""
    start = text.find(" (", text.find("]") + 1 if text.startswith("[") else 0)
    if start < 0:
        return text, ""
    symbol = text[start + 2 :]
    # A line that was cut short has no closing bracket of its own.
    is_whole = symbol.count(")") > symbol.count("(")
    return text[:start].rstrip(), symbol[: symbol.rfind(")")] if is_whole else symbol
