"""Reads one line of a stack."""

import re

from pytest_arthook.crashes.model import Frame

# It stands for a number that was made into a link.
LOST_NUMBER = "??"
FRAME_NUMBER = r"\d{1,4}|\?\?"
LIBRARY = r"\.(?:so|oat|odex|vdex)\b"
_MODULE = (
    r"[^\s(]{1,300}\.(?:so|oat|[ov]?dex|jar|apk)(?= |$)|/?memfd:\S+"
    r"|\S{0,40}(?:app_process|linker)\d*\b"
    r"|<(?:unknown|anonymous)[^>]{0,40}>|\[(?:anon:|vdso|stack)[^\]]{0,300}\]"
)

NATIVE_FRAME = re.compile(
    rf"#({FRAME_NUMBER})\s{{1,8}}pc\s{{1,8}}(?:0x)?([0-9a-fA-F]{{1,16}})(?:\s+(.*))?$"
)
# As people and reporters shorten one: with no `pc`, and with no address or no module.
SHORT_FRAME = re.compile(
    rf"#({FRAME_NUMBER})\s{{1,8}}(?:(?:0x)?(?P<pc>[0-9a-f]{{5,16}})\s{{1,8}}(?={_MODULE}))?"
    rf"(?:(?P<module>{_MODULE})|(?=\w{{1,99}}::))\s*(?P<rest>.*)"
)
# As Sentry and Crashlytics print one. A long name runs into the address.
TABLE_ROW = re.compile(
    r"^(?:(\d{1,4}) {1,8})?(?P<module>[^\s#]\S{0,299}?(?: \(deleted\))?) {0,40}"
    r"0x(?P<address>[0-9a-f]{1,16})(?: +(?P<rest>.*))?$"
)
JAVA_FRAME = re.compile(r"(?:^|(?<=\s)|(?<=\\t))at ([^\s(]{1,500}\.[^\s(]{1,200}) ?\(([^()]*)\)")

_BUILD_ID = re.compile(r" ?\(BuildId: ?([0-9a-fA-F]*)\)?$")
_NOT_THE_NAME = re.compile(r" \((?:offset 0x[0-9a-f]+|deleted)\)| \[(?:arm|x86)[\w-]*::\w*\]$")
_OFFSET = re.compile(r"\+(\d{1,12})$")
_SHORT_OFFSET = re.compile(r" ?\+ ?(\d{1,12}|0x[0-9a-f]{1,12})$")
_ROWS_SOURCE = re.compile(r" \(([^():]{1,300}):(\d{1,9})\)$")
_NO_SYMBOL = re.compile(r"0x(?P<base>[0-9a-f]{1,16})$|<unknown>$|\(Missing|undefined$|null$|$")
_SOURCE = re.compile(r"([^:]+\.\w+)(?::(\d{1,9}))?")


def native_frame(found: re.Match[str]) -> Frame:
    if found.re is SHORT_FRAME:
        return _short_frame(found)
    if found.re is TABLE_ROW:
        return table_frame(found)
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


def table_frame(found: re.Match[str]) -> Frame:
    module, address = _NOT_THE_NAME.sub("", found["module"]), int(found["address"], 16)
    rest = found["rest"] or ""
    source = _ROWS_SOURCE.search(rest)
    symbol, offset = _split_offset(rest[: source.start()] if source else rest)
    if nameless := _NO_SYMBOL.match(symbol):
        # The address is absolute, and a pc is relative to its module.
        base = int(nameless["base"] or "0", 16)
        is_known = 0 < base <= address or module == "<unknown>"
        return Frame(module=module, pc=address - base if is_known else None)
    file, line = (source[1], int(source[2])) if source else (None, None)
    return Frame(module=module, symbol=symbol, offset=offset, file=file, line=line)


def _short_frame(found: re.Match[str]) -> Frame:
    rest = _NOT_THE_NAME.sub("", _BUILD_ID.sub("", f" {found['rest']}")).strip()
    symbol, offset = _split_offset(_split_symbol(f" {rest}")[1] if rest[:1] == "(" else rest)
    pc = int(found["pc"], 16) if found["pc"] else None
    # With no symbol, the offset is into the module.
    if not symbol:
        return Frame(module=found["module"], pc=offset if pc is None else pc)
    return Frame(module=found["module"], symbol=symbol, offset=offset, pc=pc)


def _split_offset(text: str) -> tuple[str, int | None]:
    if (found := _SHORT_OFFSET.search(text)) is None:
        return text, None
    return text[: found.start()].rstrip(), int(found[1], 16 if "x" in found[1] else 10)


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
