"""Gets a native crash's dump from the log, and its tombstone where the shell may read it."""

import re
from contextlib import suppress
from dataclasses import dataclass

from pytest_arthook.core import clock
from pytest_arthook.core.errors import DeviceError
from pytest_arthook.crashes.model import Crash
from pytest_arthook.crashes.parse import parse_text
from pytest_arthook.devices.device import Device
from pytest_arthook.devices.logcat import Logcat, parse_lines
from pytest_arthook.devices.own_lines import lines_about

TOMBSTONES = "/data/tombstones"
# Under any other tag, "Fatal signal" is only something that a program said.
FATAL_TAG = "libc"
# Android 7 does not say when a dump is over, so one that has stopped growing is taken as whole.
QUIET_S = 1.0
# From Android 12 it is a bare file name.
_HEARSAY = re.compile(rf"(?m)^\S+ \S+ +\d+ +\d+ [A-Z] (?!{FATAL_TAG} *:).*Fatal signal.*\n?")
_WRITTEN = re.compile(r"Tombstone written to: (?:\S*/)?(tombstone_\d+)")


@dataclass(frozen=True)
class CrashEvidence:
    crash: Crash
    # The whole file if it can be read, else the part that is in the log.
    tombstone: str


def collect_crash(device: Device, log: Logcat, pid: int, timeout_s: float) -> CrashEvidence | None:
    """Waits for the dump, which can come after the process is gone. A lost device ends the wait."""
    deadline, changed_at = clock.now() + timeout_s, clock.now()
    crash, names = None, list[str]()
    with suppress(DeviceError):
        while clock.now() < deadline:
            text = log.text()
            if (latest := native_crash_of(pid, text)) != crash:
                crash, changed_at = latest, clock.now()
            names = _WRITTEN.findall(text.partition(f"pid: {pid}, ")[2])
            is_dumped = crash and crash.frames and not crash.from_abort_log
            if is_dumped and (names or clock.now() - changed_at > QUIET_S):
                break
            if log.lost and (missed := crash_in_buffer(device, pid, log)) and missed.crash.frames:
                return missed
            log.wait_for_more(QUIET_S / 4)
    text = log.text()
    crash = native_crash_of(pid, text)
    if crash is None:
        return None
    return CrashEvidence(crash, _tombstone(device, names, crash) or _dump_lines(text, pid))


def crash_in_buffer(device: Device, pid: int, log: Logcat) -> CrashEvidence | None:
    """For a time in which the log was not being read. An older crash may have had the same pid."""
    lines = device.shell("logcat -d -v threadtime -b crash", check=False).stdout.split("\n")
    text = "\n".join(line for line in lines if line >= log.began_at)
    crash = native_crash_of(pid, text)
    return CrashEvidence(crash, _dump_lines(text, pid)) if crash else None


def without_hearsay(text: str) -> str:
    return _HEARSAY.sub("", text) if "Fatal signal" in text else text


def native_crash_of(pid: int, text: str) -> Crash | None:
    """The last, as pids are reused."""
    crashes = reversed(parse_text(without_hearsay(text)))
    return next((each for each in crashes if each.kind == "native" and each.pid == pid), None)


def _tombstone(device: Device, names: list[str], crash: Crash) -> str | None:
    """The line that names a file has no pid, and slots are reused, so the content must match."""
    for name in names:
        with suppress(DeviceError):
            text = device.read_bytes(f"{TOMBSTONES}/{name}").decode(errors="replace")
            inside = native_crash_of(crash.pid or 0, text)
            if inside and (inside.tid, inside.timestamp) == (crash.tid, crash.timestamp):
                return text
    return None


def _dump_lines(text: str, pid: int) -> str:
    own = list(lines_about(parse_lines(text.split("\n")), [pid]))
    fatal = [each for each in own if each.level in "FA" or each.tag == "DEBUG"]
    return "\n".join(each.raw for each in fatal or own)
