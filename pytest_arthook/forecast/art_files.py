"""Opens what users send of an ART: a libart.so, an APEX, a zip with either, or the text of nm."""

import codecs
import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.zips import ZIP_ERRORS
from pytest_arthook.forecast.apex import LIBART, file_in_payload
from pytest_arthook.toolchain.symbol_tables import BadLibrary, SymbolTables, Table, read_tables

MAX_BYTES = 512 * 2**20
# A zip can hold a .capex, which holds an .apex.
MAX_NESTED_ZIPS = 3
# Every libart has had both since Android 5.
_MARKS = ("JNI_CreateJavaVM", "_ZN3art7Runtime9instance_E")
# In whichever order nm sorts, one of these comes after all of ART's functions.
_LATE_MARKS = ("_ZT", "art_sigsegv_fault")
_PAYLOAD = "apex_payload.img"
_IN_A_ZIP = re.compile(rf"(?i)libart[ (\d)]*\.so|original_apex|{_PAYLOAD}|.*\.c?apex")
_NM_LINE = re.compile(
    r"(?m)^(?:\S+:)?[ \t]*([0-9a-fA-F]{8,16}) (?:[0-9a-fA-F]{8,16} )?(\w) ([^\s@]+)"
)


@dataclass(frozen=True)
class GivenArt:
    name: str
    tables: SymbolTables
    # The words that give it to `arthook symbols`.
    words: tuple[str, ...]
    # It is the text of `nm -D`, so a name that it lacks may be in another table.
    has_only_exports: bool = False


def read_art(path: Path) -> GivenArt:
    try:
        with path.open("rb") as file:
            # A pipe has no size.
            is_small = (
                path.stat().st_size <= MAX_BYTES
                and len(data := file.read(MAX_BYTES + 1)) <= MAX_BYTES
            )
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    if not is_small:
        raise UsageError(f"{path} is over {MAX_BYTES:,} bytes")
    content, name = unpacked(data, str(path))
    is_text = not content.startswith(b"\x7fELF")
    try:
        tables = _from_nm(content) if is_text else read_tables(content)
        if not all(map(tables.listings_of, _MARKS)):
            raise BadLibrary(f"is not of libart.so: it lacks {' or '.join(_MARKS)}")
    except BadLibrary as error:
        raise UsageError(f"{name} {error}") from None
    words = ("--art", str(path.absolute()))
    return GivenArt(str(path), tables, words, is_text and not tables.local_table)


def unpacked(data: bytes, name: str, wanted: str = LIBART) -> tuple[bytes, str]:
    """The innermost file, and what to call it. `wanted` is its path in an APEX."""
    for _ in range(MAX_NESTED_ZIPS):
        if not data.startswith(b"PK"):
            break
        member, data = _member(data, name)
        if member.endswith(_PAYLOAD):
            return file_in_payload(data, name, wanted), f"{wanted} in {name}"
        name = f"{member} in {name}"
    return data, name


def _member(data: bytes, name: str) -> tuple[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            paths = {PurePosixPath(x.filename.replace("\\", "/")): x for x in archive.infolist()}
            files = [x for x in paths if not paths[x].is_dir() and not x.name.startswith(".")]
            # A lone file may have been renamed, or be the text of nm.
            found = [x for x in files if len(files) == 1 or _IN_A_ZIP.fullmatch(x.name)]
            # A copy of an APEX's folder has both ABIs, and one of /system/apex has every module.
            for preferred in (r"(^|/)lib64/", r"[./]art\b", r"\.so$"):
                found = [x for x in found if re.search(preferred, f"/{x}")] or found
            if len(found) != 1:
                held = (
                    f"several, so give one of {', '.join(map(str, found[:5]))}" if found else "none"
                )
                raise UsageError(f"{name} should hold one libart.so or APEX, and it holds {held}")
            if paths[found[0]].file_size > MAX_BYTES:
                raise UsageError(f"{found[0]} in {name} is over {MAX_BYTES:,} bytes")
            return str(found[0]), archive.read(paths[found[0]])
    except (*ZIP_ERRORS, OSError) as error:
        raise UsageError(
            f"{name} is a zip that is cut short, damaged or locked: {error}"
        ) from error


def _from_nm(data: bytes) -> SymbolTables:
    """nm does not name the table, but in a linked library only an export has a capital letter."""
    # PowerShell saves a program's output as UTF-16.
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    lines = _NM_LINE.findall(text)
    if not lines and (not text.strip() or "no symbols" in text):
        raise BadLibrary(
            "has no symbols. A new libart.so has none for nm, so give that file itself"
        )
    if not lines:
        raise BadLibrary("is not a libart.so, an APEX, a zip or the text of nm")
    if len(lines[0][0]) < 16:
        raise BadLibrary("is for another ABI (32-bit). Run nm on the libart.so in lib64")
    if " art::" in text:
        raise BadLibrary("has demangled names. Run nm with no -C")
    names = [name for _, _, name in lines]
    if not all(any(name.startswith(mark) for name in names) for mark in _LATE_MARKS):
        raise BadLibrary(f"is cut short, or is not of libart.so: it ends at {names[-1][:80]}")
    exports = [name for _, kind, name in lines if kind.isupper() or kind in "ui"]
    local = {Table.SYMTAB: names} if len(exports) < len(names) else {}
    return SymbolTables({Table.DYNSYM: exports, **local})
