"""Opens what users have: text, a protobuf tombstone, or a bugreport's zip."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain
from lzma import LZMAError
from typing import IO

from pytest_arthook.core.errors import UsageError
from pytest_arthook.crashes.merge import merge
from pytest_arthook.crashes.model import Crash
from pytest_arthook.crashes.parse import parse_blocks

MOST_LINE_CHARACTERS = 2**20
MOST_PROTOBUF_BYTES = 64 * 2**20
MOST_UNZIPPED_BYTES = 2**30
MOST_ZIP_MEMBERS = 10_000
BLOCK_CHARACTERS = 2**18

# The tags of a tombstone's first two fields.
_PROTOBUF_STARTS = (b"\x08", b"\x12")
_LOG_MEMBER = re.compile(r"\.(txt|log)$|(^|/)(tombstone_\d+(\.pb)?|anr_[^/]*)$")
_LOOKS_LIKE_A_LOG = re.compile(
    r"\d\d:\d\d:\d\d\.\d{3}|\d\.\d{3,9} +\d+ +\d+ [VDIWEF] "
    r"|\b[VDIWEF](/.{0,60}(: | \])|\([ \d:]+\) )"
    r"|--------- beginning of|Drop box contents|No entries found|== dumpstate|----- pid \d"
)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, RuntimeError, ValueError)


class NotALog(UsageError):
    pass


def read_crashes(file: IO[bytes], name: str) -> list[Crash]:
    """`file` must be seekable."""
    is_zip = file.read(4) == b"PK\x03\x04"
    file.seek(0)
    return _read_zip(file, name) if is_zip else _read_file(file, name)


def _read_file(file: IO[bytes], name: str) -> list[Crash]:
    sample = file.read(4)
    file.seek(0)
    if sample.startswith(_PROTOBUF_STARTS):
        return [_read_protobuf(file, name)]
    if not sample:
        raise NotALog(f"{name} is empty")
    # Logcat is UTF-8, often with stray bytes, unless a shell saved it as UTF-16.
    encoding = json.detect_encoding(sample)
    blocks = _blocks(io.TextIOWrapper(file, encoding, errors="replace"), name)
    first = next(blocks, "")
    crashes = parse_blocks(chain([first], blocks))
    if not crashes and not _LOOKS_LIKE_A_LOG.search(first):
        raise NotALog(f"{name} is not a log: it has no line of logcat, a tombstone or DropBox")
    return crashes


def _blocks(text: IO[str], name: str) -> Iterator[str]:
    with text:
        while block := text.read(BLOCK_CHARACTERS):
            room = MOST_LINE_CHARACTERS - (len(block) - block.rfind("\n") - 1)
            rest = text.readline(room + 1)
            if len(rest.rstrip("\n")) > room:
                raise UsageError(f"{name} has a line of over {MOST_LINE_CHARACTERS:,} characters")
            yield block + rest


def _read_protobuf(file: IO[bytes], name: str) -> Crash:
    # Slow to import, and seldom needed.
    from pytest_arthook.crashes.proto import parse_tombstone

    data = file.read(MOST_PROTOBUF_BYTES + 1)
    crash = parse_tombstone(data) if len(data) <= MOST_PROTOBUF_BYTES else None
    if crash is None:
        raise NotALog(f"{name} is not a log, nor a whole protobuf tombstone of up to 64 MiB")
    return crash


def _read_zip(file: IO[bytes], name: str) -> list[Crash]:
    logs = []
    try:
        with zipfile.ZipFile(file) as archive:
            members = [each for each in archive.infolist() if _LOG_MEMBER.search(each.filename)]
            if len(members) > MOST_ZIP_MEMBERS:
                raise UsageError(f"{name} holds over {MOST_ZIP_MEMBERS:,} logs")
            if sum(each.file_size for each in members) > MOST_UNZIPPED_BYTES:
                raise UsageError(f"{name} unpacks to over {MOST_UNZIPPED_BYTES:,} bytes of logs")
            for member in members:
                try:
                    with archive.open(member) as opened:
                        logs.append(_read_file(opened, f"{member.filename} in {name}"))
                except NotALog:
                    continue
    except (*_ZIP_ERRORS, OSError) as error:
        raise UsageError(f"{name} is a damaged or locked zip: {error}") from error
    if not logs:
        raise NotALog(f"{name} is a zip with no log in it, so not a bugreport")
    return merge(chain.from_iterable(logs))
