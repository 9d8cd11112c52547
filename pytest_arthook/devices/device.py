"""A phone, an emulator or a lab, reached through adb. Every request has a deadline."""

import re
import secrets
import shlex
import struct
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pytest_arthook.core import clock
from pytest_arthook.core.errors import ArthookError, DeviceError, DeviceLost, DeviceTimeout
from pytest_arthook.crashes.signals import SIGKILL
from pytest_arthook.devices.info import DeviceInfo, read_info
from pytest_arthook.devices.server import ADB_ERRORS, ANSWER_TIMEOUT_S, AdbServer
from pytest_arthook.devices.shell import ShellStream

HOME = "/data/local/tmp/arthook"
SHELL_TIMEOUT_S = 60
KILL_TIMEOUT_S = 5
# Up to Android 6, a whole request must fit in 4096 bytes.
LONGEST_COMMAND_BYTES = 3000
POLL_S = 0.1
_HUNG_UP = re.compile(r"^$|b''|closed|offline|not found|timeout|still \w+ing|missing|''")


@dataclass(frozen=True)
class ShellResult:
    status: int
    stdout: str
    stderr: str


class Process:
    """A program that is running on a device."""

    def __init__(self, device: "Device", stream: ShellStream) -> None:
        self._device = device
        self._stream = stream
        # A vendor's linker can print warnings first.
        while (line := stream.read_line(SHELL_TIMEOUT_S)) is not None and not line.isdecimal():
            pass
        if line is None:
            raise DeviceError(device.name, f"the shell did not start: {stream.stderr}")
        self.pid = int(line)

    @property
    def stderr(self) -> str:
        return self._stream.stderr

    def read_line(self, timeout_s: float) -> str | None:
        return self._stream.read_line(timeout_s)

    def wait(self, timeout_s: float) -> int:
        """The exit status, which is 128 + N after signal N."""
        deadline = clock.now() + timeout_s
        while self._stream.status is None:
            self._stream.read_line(deadline - clock.now())
        return self._stream.status

    def signal(self, number: int, tid: int | None = None) -> bool:
        """Whether it was sent. Given one of its threads, Linux prefers that thread."""
        command = f"kill -{number} {tid or self.pid}"
        return self._device.shell(command, check=False, timeout_s=KILL_TIMEOUT_S).status == 0


class Device:
    def __init__(
        self, server: AdbServer, serial: str, name: str = "", info: DeviceInfo | None = None
    ) -> None:
        self.server = server
        self.serial = serial
        self.name = name or serial
        self._info = info
        self._is_gone = False
        # Paths that are known to be on the device, so that staging asks only once.
        self.staged: set[str] = set()

    def __repr__(self) -> str:
        return f"<Device {self.name}>"

    @property
    def info(self) -> DeviceInfo:
        self._info = self._info or read_info(lambda text: self.shell(text, check=False).stdout)
        return self._info

    @property
    def api(self) -> int:
        return self.info.api

    @cached_property
    def adb(self) -> Any:
        """The adbutils device, for whatever this class does not offer."""
        return self.server.client.device(self.serial)

    def shell(
        self,
        command: str | Sequence[str],
        *,
        check: bool = True,
        timeout_s: float = SHELL_TIMEOUT_S,
    ) -> ShellResult:
        """A string is a script; the words of a list are quoted."""
        script = command if isinstance(command, str) else shlex.join(command)
        deadline, lines = clock.now() + timeout_s, []
        with closing(self.open_shell(script)) as stream:
            try:
                while (line := stream.read_line(deadline - clock.now())) is not None:
                    lines.append(line)
            except DeviceTimeout:
                raise DeviceTimeout(
                    self.name, f"`{script[:80]}` took over {timeout_s:g} s"
                ) from None
        result = ShellResult(stream.status or 0, "\n".join(lines), stream.stderr)
        if check and result.status:
            said = (result.stderr or result.stdout).strip()[-500:]
            raise DeviceError(self.name, f"`{script[:80]}` exited with {result.status}: {said}")
        return result

    def getprop(self, name: str) -> str:
        return self.shell(["getprop", name]).stdout

    @contextmanager
    def spawn(self, argv: Sequence[str], *, env: Mapping[str, str] = {}) -> Iterator[Process]:
        """The process does not outlive the block."""
        exports = "".join(f"export {name}={shlex.quote(value)}; " for name, value in env.items())
        with closing(self.open_shell(f"echo $$; {exports}exec {shlex.join(argv)}")) as stream:
            process = Process(self, stream)
            try:
                yield process
            except DeviceLost:
                # adbd hangs up on it; and after a reboot its pid is some other process's.
                raise
            except BaseException:
                self._end(process, stream)
                raise
            self._end(process, stream)

    def open_shell(self, script: str) -> ShellStream:
        if len(shlex.quote(script).encode(errors="replace")) > LONGEST_COMMAND_BYTES:
            path = f"{HOME}/script-{secrets.token_hex(6)}"
            self.push(f"rm {path}\n{script}\n".encode(errors="replace"), path)
            script = f". {path}"
        with self._requests():
            v2 = self._has_shell_v2
            connection = self.adb.open_transport(timeout=ANSWER_TIMEOUT_S)
            try:
                return ShellStream(self.name, connection, script, v2=v2)
            except BaseException:
                connection.close()
                raise

    def push(self, content: Path | bytes, path: str, mode: int = 0o644) -> None:
        with self._requests():
            data = content if isinstance(content, bytes) else content.read_bytes()
            self.adb.sync.push(data, path, mode=mode, check=True)

    def read_bytes(self, path: str) -> bytes:
        with self._requests():
            return bytes(self.adb.sync.read_bytes(path))

    def wait_until_back(self, timeout_s: float) -> bool:
        """A device that did not come back is not waited for again, only looked for."""
        deadline = clock.now() + (0 if self._is_gone else timeout_s)
        self.staged.clear()
        while True:
            with suppress(ArthookError):
                self._is_gone = True
                self.look_for_it()
                self._is_gone = self.getprop("sys.boot_completed") != "1"
            if not self._is_gone or clock.now() >= deadline:
                return not self._is_gone
            time.sleep(POLL_S)

    def look_for_it(self) -> None:
        """Does what the host can to get a lost device back."""
        self.server.start_if_down()

    @cached_property
    def _has_shell_v2(self) -> bool:
        with self.adb.open_transport("features", timeout=ANSWER_TIMEOUT_S) as connection:
            return "shell_v2" in connection.read_string_block().split(",")

    def _end(self, process: Process, stream: ShellStream) -> None:
        if stream.status is None:
            with suppress(DeviceError):
                process.signal(SIGKILL)

    @contextmanager
    def _requests(self) -> Iterator[None]:
        """adb's errors do not tell a refusal from a lost device, so the server is asked which."""
        try:
            yield
        # adbutils also asserts on, and unpacks, a reply that was cut short.
        except (*ADB_ERRORS, AssertionError, struct.error) as error:
            refused = isinstance(error, ADB_ERRORS[0]) and not _HUNG_UP.search(str(error))
            with suppress(*ADB_ERRORS):
                if refused and self.server.states().get(self.serial) == "device":
                    raise DeviceError(self.name, f"adb refused: {error}") from error
            raise DeviceLost(self.name, f"adb lost it: {error}") from error
