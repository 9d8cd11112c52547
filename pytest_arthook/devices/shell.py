"""One command's output and status, over either version of adb's shell protocol."""

import secrets
import shlex
import struct
from collections import deque
from typing import Any

from pytest_arthook.core import clock
from pytest_arthook.core.errors import DeviceLost, DeviceTimeout

_STDOUT, _STDERR, _EXIT = 1, 2, 3
_PACKET_HEADER = struct.Struct("<BI")
RECEIVE_BYTES = 2**16
MAX_LINE_BYTES = 2**20
KEPT_STDERR_BYTES = 2**16


class ShellStream:
    """Version 1, up to Android 6, is a terminal: it merges the streams and has no exit status."""

    def __init__(self, device_name: str, connection: Any, command: str, *, v2: bool) -> None:
        self.status: int | None = None
        self._device_name = device_name
        self._connection = connection
        self._status_mark = None if v2 else f"status-{secrets.token_hex(6)}:"
        self._packets = self._partial_line = self._stderr = b""
        self._lines: deque[str] = deque()
        connection.send_command(
            f"shell,v2,raw:{command}"
            if v2
            else f"shell:sh -c {shlex.quote(command)}; echo {self._status_mark}$?"
        )
        connection.check_okay()

    @property
    def stderr(self) -> str:
        return self._stderr.decode(errors="replace")

    def read_line(self, timeout_s: float) -> str | None:
        """None once the command has ended."""
        deadline = clock.now() + timeout_s
        while not self._lines and self.status is None:
            data = self._receive(deadline, timeout_s)
            if self._status_mark is None:
                self._take_packets(data)
            else:
                self._take_output(data)
        return self._lines.popleft() if self._lines else None

    def close(self) -> None:
        self._connection.close()

    def _receive(self, deadline: float, timeout_s: float) -> bytes:
        while (left_s := deadline - clock.now()) > 0:
            try:
                self._connection.conn.settimeout(left_s)
                data: bytes = self._connection.conn.recv(RECEIVE_BYTES)
            except TimeoutError:
                continue
            except OSError as error:
                raise DeviceLost(self._device_name, f"the connection broke: {error}") from error
            if data:
                return data
            raise DeviceLost(self._device_name, "the connection closed in the middle of a command")
        raise DeviceTimeout(self._device_name, f"no answer within {timeout_s:g} s")

    def _take_packets(self, data: bytes) -> None:
        self._packets += data
        while len(self._packets) >= _PACKET_HEADER.size:
            kind, length = _PACKET_HEADER.unpack_from(self._packets)
            end = _PACKET_HEADER.size + length
            if len(self._packets) < end:
                return
            payload, self._packets = self._packets[_PACKET_HEADER.size : end], self._packets[end:]
            if kind == _STDOUT:
                self._take_output(payload)
            elif kind == _STDERR:
                self._stderr = (self._stderr + payload)[-KEPT_STDERR_BYTES:]
            elif kind == _EXIT:
                self._take_output(b"\n" if self._partial_line else b"")
                self.status = payload[0]

    def _take_output(self, data: bytes) -> None:
        *lines, self._partial_line = (self._partial_line + data).split(b"\n")
        if len(self._partial_line) > MAX_LINE_BYTES:
            lines.append(self._partial_line)
            self._partial_line = b""
        for line in (each.rstrip(b"\r").decode(errors="replace") for each in lines):
            if self._status_mark is not None and self._status_mark in line:
                line, _, status = line.rpartition(self._status_mark)
                self.status = int(status)
                self._lines += [line] if line else []
            else:
                self._lines.append(line)
