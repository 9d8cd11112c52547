"""Opens what users have: text, a protobuf tombstone or a bugreport's zip, gzipped or not."""

import codecs
import gzip
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, cast

from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.zips import ZIP_ERRORS
from pytest_arthook.crashes import sentry_json, studio
from pytest_arthook.crashes.merge import merge
from pytest_arthook.crashes.model import Crash
from pytest_arthook.crashes.parse import Parser

MAX_LINE_CHARACTERS = 2**20
MAX_PROTOBUF_BYTES = 64 * 2**20
MAX_EXPORT_CHARACTERS = 2**26
MAX_UNZIPPED_BYTES = 2**30
MAX_ZIP_MEMBERS = 10_000
BLOCK_CHARACTERS = 2**18
_SAMPLE_BYTES = 256
_QUOTED_CHARACTERS = 160

# The tags of a tombstone's first two fields.
_PROTOBUF_STARTS = (b"\x08", b"\x12")
# With no byte order mark, by which of the first four bytes are zero.
_BY_ZERO_BYTES: dict[tuple[bool, ...], str] = {
    (False, True, False, True): "utf-16-le",
    (True, False, True, False): "utf-16-be",
    (False, True, True, True): "utf-32-le",
    (True, True, True, False): "utf-32-be",
}
_GZIP_START = b"\x1f\x8b\x08"
_LOG_MEMBER = re.compile(r"(\.(txt|log|logcat)|(^|/)(tombstone_\d+(\.pb)?|anr_[^/]*))(\.gz)?$")
_LOOKS_LIKE_A_LOG = re.compile(
    r"\d\d:\d\d:\d\d\.\d{3}|\d\.\d{3,9} +\d+ +\d+ [VDIWEF] "
    r"|\b[VDIWEF](/.{0,60}(: | \])|\([ \d:]+\) )"
    r"|--------- beginning of|Drop box contents|No entries found|== dumpstate|----- pid \d"
    r"|PROCESS EXIT INFO|ApplicationExitInfo"
)


class NotALog(UsageError):
    pass


class PartlyRead(UsageError):
    """The text has frames that could not be read. It may have `crashes` that could."""

    def __init__(self, message: str, crashes: list[Crash]) -> None:
        super().__init__(message)
        self.crashes = crashes


def read_crashes(file: IO[bytes], name: str) -> list[Crash]:
    """`file` must be seekable."""
    try:
        file, _ = _gunzipped(file, name, MAX_UNZIPPED_BYTES)
    except (*ZIP_ERRORS, gzip.BadGzipFile) as error:
        raise UsageError(f"{name} is a damaged gzip file: {error}") from error
    is_zip = file.read(4) == b"PK\x03\x04"
    file.seek(0)
    return _read_zip(file, name) if is_zip else _read_file(file, name)


def _gunzipped(file: IO[bytes], name: str, left: int) -> tuple[IO[bytes], int]:
    """The file's content, and how many bytes of the limit are left after unpacking it."""
    is_gzip = file.read(len(_GZIP_START)) == _GZIP_START
    file.seek(0)
    if not is_gzip:
        return file, left
    unpacked = gzip.GzipFile(fileobj=file, mode="rb")
    if (size := unpacked.seek(left + 1)) > left:
        raise UsageError(f"{name} unpacks to over {MAX_UNZIPPED_BYTES:,} bytes of logs")
    unpacked.seek(0)
    return cast(IO[bytes], unpacked), left - size


def _read_file(file: IO[bytes], name: str) -> list[Crash]:
    sample = file.read(_SAMPLE_BYTES)
    file.seek(0)
    if sample.startswith(_PROTOBUF_STARTS):
        return [_read_protobuf(file, name)]
    if not sample:
        raise NotALog(f"{name} is empty")
    encoding = _encoding_of(sample)
    text = io.TextIOWrapper(file, encoding, errors="replace")
    start = sample.decode(encoding, errors="replace")
    if studio.is_export(start):
        return _read_studios_export(_whole(text, name), name)
    if sentry_json.is_event(start):
        return _read_sentrys_event(_whole(text, name), name)
    blocks = _blocks(text, name)
    first = next(blocks, "")
    crashes = _parse(chain([first], blocks), name)
    if not crashes and not _LOOKS_LIKE_A_LOG.search(first):
        raise NotALog(f"{name} is not a log: it has no line of logcat, a tombstone or DropBox")
    return crashes


def _parse(blocks: Iterable[str], name: str) -> list[Crash]:
    parser = Parser()
    for block in blocks:
        parser.read(block)
    crashes = parser.crashes()
    if line := parser.unread_frames.first(has_a_stack=any(each.frames for each in crashes)):
        raise PartlyRead(
            f"{name} has frames that could not be read as a crash's, such as "
            f"`{line[:_QUOTED_CHARACTERS]}`; give the tombstone, or all of `adb logcat -d`",
            crashes,
        )
    return crashes


def _encoding_of(sample: bytes) -> str:
    """Logcat is UTF-8, often with stray bytes, unless a shell saved it in a wider form."""
    if sample.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return _BY_ZERO_BYTES.get(tuple(not byte for byte in sample[:4]), "utf-8-sig")


def _blocks(text: IO[str], name: str) -> Iterator[str]:
    with text:
        while block := text.read(BLOCK_CHARACTERS):
            left = MAX_LINE_CHARACTERS - (len(block) - block.rfind("\n") - 1)
            rest = text.readline(left + 1)
            if len(rest.rstrip("\n")) > left:
                raise UsageError(f"{name} has a line of over {MAX_LINE_CHARACTERS:,} characters")
            yield block + rest


def _whole(text: IO[str], name: str) -> str:
    with text:
        export = text.read(MAX_EXPORT_CHARACTERS + 1)
    if len(export) > MAX_EXPORT_CHARACTERS:
        raise UsageError(f"{name} is an export of over {MAX_EXPORT_CHARACTERS:,} characters")
    return export


def _read_sentrys_event(export: str, name: str) -> list[Crash]:
    try:
        return sentry_json.crashes_in(export)
    except ValueError as error:
        raise UsageError(f"{name} is not a whole error event of Sentry: {error}") from error


def _read_studios_export(export: str, name: str) -> list[Crash]:
    try:
        return _parse(["".join(studio.logcat_lines(export))], name)
    except ValueError as error:
        raise UsageError(f"{name} is not a whole export of Android Studio: {error}") from error


def _read_protobuf(file: IO[bytes], name: str) -> Crash:
    # Slow to import, and seldom needed.
    from pytest_arthook.crashes.proto import parse_tombstone

    data = file.read(MAX_PROTOBUF_BYTES + 1)
    crash = parse_tombstone(data) if len(data) <= MAX_PROTOBUF_BYTES else None
    if crash is None:
        raise NotALog(f"{name} is not a log, nor a whole protobuf tombstone of up to 64 MiB")
    return crash


def _read_zip(file: IO[bytes], name: str) -> list[Crash]:
    logs, partly_read = [], []
    try:
        with zipfile.ZipFile(file) as archive:
            members = [each for each in archive.infolist() if _LOG_MEMBER.search(each.filename)]
            if len(members) > MAX_ZIP_MEMBERS:
                raise UsageError(f"{name} holds over {MAX_ZIP_MEMBERS:,} logs")
            if (left := MAX_UNZIPPED_BYTES - sum(each.file_size for each in members)) < 0:
                raise UsageError(f"{name} unpacks to over {MAX_UNZIPPED_BYTES:,} bytes of logs")
            for member in members:
                try:
                    with archive.open(member) as opened:
                        content, left = _gunzipped(opened, name, left)
                        logs.append(_read_file(content, f"{member.filename} in {name}"))
                except NotALog:
                    continue
                except PartlyRead as error:
                    logs.append(error.crashes)
                    partly_read.append(error)
    except (*ZIP_ERRORS, OSError) as error:
        raise UsageError(f"{name} is a damaged or locked zip: {error}") from error
    if not logs:
        raise NotALog(f"{name} is a zip with no log in it, so not a bugreport")
    crashes = merge(chain.from_iterable(logs))
    for each in partly_read:
        # As in one log, stray frames beside a crash's stack are no reason to doubt it.
        if each.crashes or not any(crash.frames for crash in crashes):
            raise PartlyRead(str(each), crashes)
    return crashes
