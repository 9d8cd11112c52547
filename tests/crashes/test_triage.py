"""`arthook triage`, run as users run it."""

import json
import struct
import subprocess
import sys

import pytest

from tests.crashes.samples import HEALTHY, Entry, java_crash, logcat, native_crash, zipped

NATIVE = logcat(native_crash())
SIGNATURE = "SIGSEGV in save_note < flush < start"


@pytest.fixture
def triage(tmp_path):
    def run(*words, stdin=b"", **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", "pytest_arthook", "triage", *words, *files]
        done = subprocess.run(command, input=stdin, capture_output=True, cwd=tmp_path, timeout=60)
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run


def test_a_healthy_log_exits_0(triage):
    assert triage(log=HEALTHY) == (0, "no crash found\n", "")


@pytest.mark.parametrize(
    "data", [NATIVE.encode("utf-16"), zipped({"bugreport.txt": NATIVE})], ids=["text", "zip"]
)
def test_a_crash_on_standard_input_exits_1(triage, data):
    status, out, _ = triage(stdin=data)

    assert status == 1
    assert "SIGSEGV (SEGV_MAPERR), fault address 0x18" in out
    assert out.endswith(f"1 x {SIGNATURE}\n")


def test_several_files_share_buckets(triage):
    status, out, _ = triage("--json", a=logcat(java_crash()), b=NATIVE, c=logcat(native_crash(52)))

    result = json.loads(out)
    assert status == 1
    assert [(each["file"], each["pid"]) for each in result["crashes"]] == [
        ("a", 4100),
        ("b", 4100),
        ("c", 52),
    ]
    assert result["buckets"][0] == {"signature": SIGNATURE, "count": 2}
    assert [each["diagnosis"] for each in result["crashes"]] == [None] * 3


def test_a_bucket_shows_the_crash_that_is_explained(triage):
    log = logcat(native_crash(address=0))
    said = logcat([Entry(4100, 4100, "E", "LSPosed", "Failed to init lsplant")])

    _, out, _ = triage(a=log, b=said + log)

    assert out.startswith("b: SIGSEGV")
    assert "likely cause (unresolved-art-symbol" in out
    assert out.endswith(f"2 x {SIGNATURE}\n")


def test_a_user_can_say_that_a_framework_was_loaded(triage):
    log = logcat(native_crash(function="art::interpreter::DoCall", address=0xC))

    assert "likely cause" not in triage(log=log)[1]
    told = triage("--hooked", log=log)[1]
    assert "likely cause (stale-declaring-class, medium confidence)" in told
    assert "source: https://github.com/frida/frida/issues/1609" in told


def test_a_file_that_is_no_log_exits_2(triage):
    status, out, err = triage(letter="Dear all,\n")

    assert (status, out.strip()) == (2, "")
    assert "letter is not a log" in err


def test_frames_that_cannot_be_read_exit_2_and_the_crash_is_still_shown(triage):
    frame = "0x7b11220100 libart.so!_ZN3art3AddEi+0x18"

    status, out, err = triage(log=HEALTHY + frame)
    cut = triage(log=f"signal 6 (SIGABRT), code -1 (SI_QUEUE)\n{frame}")

    assert (status, out.strip()) == (2, "")
    assert f"log has frames that could not be read as a crash's, such as `{frame}`" in err
    assert (cut[0], cut[1].splitlines()[-1]) == (2, "1 x SIGABRT")


def test_unreadable_files_exit_2_and_the_rest_are_still_read(triage):
    status, out, err = triage("--json", "gone", ".", log=NATIVE)

    result = json.loads(out)
    assert (status, len(result["crashes"]), len(result["errors"])) == (2, 1, 2)
    assert "cannot read gone: No such file" in err


def test_a_zip_and_a_line_past_their_limits_exit_2(triage):
    data = bytearray(zipped({"bugreport.txt": NATIVE}))
    # The unpacked size, in the central directory.
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 2**31)

    status, _, err = triage("-", stdin=bytes(data), long="x" * 2**21)

    assert status == 2
    assert "standard input unpacks to over" in err
    assert "long has a line of over" in err


def test_control_bytes_do_not_reach_the_terminal(triage):
    _, out, _ = triage(log=NATIVE.replace("saver", "sa\x1b]0;x\x07ver"))

    assert "thread sa\\x1b]0;x\\x07ver" in out


def test_a_known_line_before_the_crash_is_explained(triage):
    said = Entry(4100, 4100, "W", "Tine", "IncrementDisableMovingGC not found")

    _, out, _ = triage(log=logcat([said]) + NATIVE)

    assert "in the log (guard-symbols-missing)" in out


def test_a_plugins_signature(triage, tmp_path):
    (tmp_path / "own.toml").write_text(
        '[[signature]]\nname = "own"\ncause = "a cause"\nremedy = "a remedy"\n'
        "when = [{ top = 'save_note', telling_alone = true }]\n"
    )
    (tmp_path / "own.py").write_text(
        "from pytest_arthook.core.registry import hookimpl\n"
        "@hookimpl\ndef arthook_signatures():\n    return ['own.toml']\n"
    )

    _, out, _ = triage("--plugin", "own.py", log=NATIVE)

    assert "likely cause (own, low confidence): a cause\nremedy: a remedy" in out


def test_a_missing_folder_of_symbols_exits_2(triage):
    status, out, _ = triage("--json", "--symbols", "gone", log=NATIVE)

    assert (status, json.loads(out)["error"]) == (2, "there is no folder of symbols at gone")
