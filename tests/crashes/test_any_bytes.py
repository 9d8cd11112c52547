"""Whatever the input, it is read or refused with a message."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_arthook.core.errors import UsageError
from pytest_arthook.crashes import files
from pytest_arthook.crashes.diagnosis import DiagnosisRules
from pytest_arthook.crashes.parse import parse_blocks, parse_text
from pytest_arthook.crashes.stack import format_crash, signature
from tests.crashes.samples import (
    FORMATS,
    HEALTHY,
    anr,
    java_crash,
    logcat,
    native_crash,
    protobuf_tombstone,
    read,
    zipped,
)

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
RULES = DiagnosisRules.load()
ENTRIES = [*native_crash(), *java_crash(5200), *anr(6300)]
LOG = logcat(ENTRIES)
LINES = [logcat([entry], form) for entry in ENTRIES for form in FORMATS]


def assert_read_or_refused(data):
    try:
        crashes, refusal = read(data), None
    except UsageError as error:
        crashes, refusal = [], str(error)
    assert refusal is None or "the file" in refusal
    for crash in crashes:
        RULES.diagnose(crash)
        assert signature(crash)
        assert format_crash(crash)
        assert json.loads(json.dumps(crash.to_json()))["frame_count"] == len(crash.frames)


@seeded
@given(st.sampled_from([b"", b"\x08", b"PK\x03\x04", b"\xff\xfe"]), st.binary())
def test_any_bytes(start, rest):
    assert_read_or_refused(start + rest)


@seeded
@given(st.lists(st.sampled_from(LINES) | st.text(max_size=8), max_size=30))
def test_lines_in_any_order(lines):
    assert_read_or_refused("".join(lines).encode())


@pytest.mark.parametrize(
    "whole",
    [LOG.encode(), protobuf_tombstone(), zipped({"a.txt": LOG})],
    ids=["log", "protobuf", "zip"],
)
@seeded
@given(st.lists(st.tuples(st.integers(0, 5000), st.binary(max_size=4)), max_size=4))
def test_damaged_files(whole, changes):
    data = bytearray(whole)
    for place, new in changes:
        start = place % len(whole)
        data[start : start + 2] = new
    assert_read_or_refused(bytes(data))


@settings(seeded, max_examples=10)
@given(st.integers(1, 400))
def test_the_size_of_blocks_changes_nothing(size):
    lines = ("\n" * 3000 + HEALTHY * 200 + LOG + HEALTHY * 200).splitlines(keepends=True)

    blocks = ("".join(lines[start : start + size]) for start in range(0, len(lines), size))

    assert parse_blocks(blocks) == parse_text(LOG)


def test_a_line_at_the_limit_is_read_and_a_longer_one_refused():
    longest = "x" * files.MAX_LINE_CHARACTERS

    assert len(read(f"{LOG}{longest}\n")) == 3
    with pytest.raises(UsageError, match="a line of over 1,048,576 characters"):
        read(f"{LOG}{longest}x\n")


@pytest.mark.parametrize(
    ("limit", "said"),
    [("MAX_ZIP_MEMBERS", "holds over 1 logs"), ("MAX_UNZIPPED_BYTES", "unpacks to over 1 bytes")],
)
def test_a_zip_past_a_limit_is_refused(monkeypatch, limit, said):
    monkeypatch.setattr(files, limit, 1)

    with pytest.raises(UsageError, match=said):
        read(zipped({"a.txt": LOG, "b.txt": LOG}))


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "is empty"),
        (b"Dear all,\nlunch is at 12:30.\n", "is not a log"),
        (
            b"Build failed\njava.io.IOException: x\n\tat org.demo.Build.run(B.java:1)\n",
            "has frames",
        ),
        (bytes(range(256)) * 8, "no log|not a log"),
        (protobuf_tombstone()[:-9], "nor a whole protobuf"),
        (zipped({"classes.dex": "dex"}), "no log in it"),
        (zipped({"a.txt": LOG})[:-30], "damaged"),
    ],
    ids=["empty", "letter", "build", "binary", "cut-protobuf", "apk", "cut-zip"],
)
def test_what_is_no_log_says_so(data, said):
    with pytest.raises(UsageError, match=said):
        read(data)
