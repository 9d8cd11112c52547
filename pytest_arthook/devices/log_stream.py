"""Drains a device's logcat into a file, so that it never falls behind and memory stays flat."""

import re
import secrets
import tempfile
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from pytest_arthook.core import clock
from pytest_arthook.core.errors import DeviceError, DeviceLost, DeviceTimeout, host_error
from pytest_arthook.devices.device import Device
from pytest_arthook.devices.shell import ShellStream

# Every option here is in Android 5. `-T 1` starts at the end, so the log need not be cleared.
LOGCAT = "exec logcat -v threadtime -b main -b system -b crash -T 1"
MARK_TAG = "arthook-mark"
SYNC_TIMEOUT_S = 30
# A mark that is written before logcat has started may be missed, so another follows.
MARK_AGAIN_AFTER_S = 0.25
IDLE_TIMEOUT_S = 3600
KEPT_GAPS = 1000
READ_BYTES = 2**20
_DROPPED = re.compile(r" chatty\s*: .*(expire \d+ lines?)")


class LogStream:
    def __init__(self, device: Device) -> None:
        self.device = device
        # Where in the file lines are missing, and why.
        self.gaps: deque[tuple[int, str]] = deque(maxlen=KEPT_GAPS)
        self.size = 0
        self.last_mark_time = ""
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._changed = threading.Condition()
        self._mark_prefix = secrets.token_hex(6)
        self._marks_sent = self._last_mark_seen = 0
        self._stream: ShellStream | None = None
        self._failure: OSError | None = None
        self._reader: threading.Thread | None = None

    @property
    def is_running(self) -> bool:
        return self._stream is not None

    def sync(self) -> None:
        """Returns once all that the device has logged so far is here. Starts logcat if need be."""
        deadline, wanted = clock.now() + SYNC_TIMEOUT_S, self._marks_sent + 1
        while self._require_file() and self._last_mark_seen < wanted:
            if clock.now() > deadline:
                raise DeviceError(
                    self.device.name,
                    "logcat does not show what is logged, so crashes would go unseen. Switch the "
                    "log on in the developer options (logger buffer size)",
                )
            if self._stream is None:
                self._start()
            self._marks_sent += 1
            mark = f"{self._mark_prefix}-{self._marks_sent}"
            # Some vendors drop what is below a warning.
            self.device.shell(["log", "-p", "w", "-t", MARK_TAG, mark])
            with self._changed:
                self._changed.wait_for(lambda: self._last_mark_seen >= wanted, MARK_AGAIN_AFTER_S)

    def wait_past(self, size: int, timeout_s: float) -> None:
        if self._stream is None:
            self.sync()
        with self._changed:
            self._changed.wait_for(lambda: self.size > size or self._stream is None, timeout_s)

    def lines(self, start: int, end: int) -> Iterator[str]:
        while self._require_file() and start < end:
            with self._changed:
                self._file.seek(start)
                block = self._file.read(min(READ_BYTES, end - start))
                block += b"" if block.endswith(b"\n") else self._file.readline()
            start += len(block)
            yield from block.decode().split("\n")[:-1]

    def close(self) -> None:
        if (stream := self._stream) is not None:
            stream.close()
        if self._reader is not None:
            self._reader.join(SYNC_TIMEOUT_S)
        with suppress(OSError):
            self._file.close()

    def _require_file(self) -> bool:
        """The reader only notes a failure, as no one would hear it raise."""
        if self._failure is not None:
            raise host_error(self._failure)
        return True

    def _start(self) -> None:
        self._stream = self.device.open_shell(LOGCAT)
        self._reader = threading.Thread(target=self._drain, args=[self._stream], daemon=True)
        self._reader.start()

    def _drain(self, stream: ShellStream) -> None:
        # What comes before the first mark is from before this stream began.
        started, why = False, None
        while why is None:
            try:
                line = stream.read_line(IDLE_TIMEOUT_S)
            except DeviceTimeout:
                continue
            except DeviceLost as lost:
                why = lost.problem
                break
            if line is None:
                why = f"logcat ended with status {stream.status} {stream.stderr.strip()}".strip()
            elif mark := re.search(rf"{self._mark_prefix}-(\d+) ?$", line):
                started, self.last_mark_time = True, " ".join(line.split()[:2])
                with self._changed:
                    self._last_mark_seen = max(self._last_mark_seen, int(mark[1]))
                    self._changed.notify_all()
            elif started:
                self._append(line)
        stream.close()
        with self._changed:
            self.gaps.append((self.size, why))
            # Moves the end on, so that a view which begins later does not inherit the gap.
            self._append("--------- lines lost")
            self._stream = None

    def _append(self, line: str) -> None:
        with self._changed:
            if "chatty" in line and (dropped := _DROPPED.search(line)):
                # The rest of the line names an app, which may be none of ours.
                self.gaps.append((self.size, f"logd dropped some: {dropped[1]}"))
            try:
                self._file.seek(self.size)
                written = self._file.write(f"{line}\n".encode())
                self._file.flush()
                self.size += written
            except OSError as error:
                self._failure = error
            self._changed.notify_all()
