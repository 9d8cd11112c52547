"""The adb server: where it is, what it lists, and connections to it through adbutils."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import adbutils

from pytest_arthook.core import tools
from pytest_arthook.core.errors import ToolError, UsageError
from pytest_arthook.core.sdk import newest_in_sdk

DEFAULT_PORT = "5037"
ANSWER_TIMEOUT_S = 30
# What adbutils and its sockets raise when a server or a device goes away.
ADB_ERRORS = (adbutils.AdbError, OSError, EOFError)
_LOCAL_HOSTS = ("127.0.0.1", "localhost")
_UNIX = "localfilesystem:"


@dataclass(frozen=True)
class AdbServer:
    # As ADB_SERVER_SOCKET spells it: tcp:HOST:PORT or localfilesystem:PATH.
    address: str

    @classmethod
    def from_environment(cls) -> "AdbServer":
        env = os.environ.get
        host = (
            env("ANDROID_ADB_SERVER_ADDRESS") or env("ANDROID_ADB_SERVER_HOST") or _LOCAL_HOSTS[0]
        )
        port = env("ANDROID_ADB_SERVER_PORT") or DEFAULT_PORT
        return cls((env("ADB_SERVER_SOCKET") or f"tcp:{host}:{port}").strip())

    @cached_property
    def client(self) -> Any:
        return _Client(self)

    def connect(self) -> socket.socket:
        if not self.address.startswith(_UNIX):
            connection = socket.create_connection(self._host_and_port(), ANSWER_TIMEOUT_S)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return connection
        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.connect(self.address.removeprefix(_UNIX))
        except OSError:
            connection.close()
            raise
        return connection

    def states(self) -> dict[str, str]:
        """By serial. adbutils would split a wireless serial or `no permissions` at its space."""
        with self.client.make_connection() as connection:
            connection.send_command("host:devices")
            connection.check_okay()
            lines = connection.read_string_block().splitlines()
        return dict(line.split("\t", 1) for line in lines if "\t" in line)

    def start_if_down(self) -> bool:
        """True if it had to be started, which only a server on this host can be."""
        try:
            self.connect().close()
        except OSError:
            if self.address.startswith(_UNIX) or self._host_and_port()[0] not in _LOCAL_HOSTS:
                return False
            command = [_adb_program(), "-P", str(self._host_and_port()[1]), "start-server"]
            tools.run(command, timeout_s=ANSWER_TIMEOUT_S)
            return True
        return False

    @contextmanager
    def running(self) -> Iterator[None]:
        """A server that was started for a look, and has no device to serve, is stopped again."""
        started = self.start_if_down()
        try:
            yield
        finally:
            with suppress(*ADB_ERRORS):
                if started and not self.states():
                    with self.client.make_connection() as connection:
                        connection.send_command("host:kill")
                        connection.read_until_close()

    def _host_and_port(self) -> tuple[str, int]:
        host, _, port = self.address.removeprefix("tcp:").rpartition(":")
        if not (port.isdecimal() and int(port) < 2**16):
            raise UsageError(f"the adb server's address, {self.address}, must be tcp:HOST:PORT")
        return host.strip("[]") or _LOCAL_HOSTS[0], int(port)


def _adb_program() -> str:
    in_sdk = newest_in_sdk("platform-tools/adb") or newest_in_sdk("platform-tools/adb.exe")
    try:
        return os.getenv("ADBUTILS_ADB_PATH") or str(in_sdk or adbutils.adb_path())
    except RuntimeError as error:
        raise ToolError(
            "adb is not installed. Install the Android SDK's platform-tools."
        ) from error


class _WholeSends(socket.socket):
    """adbutils ignores how much `send` took, and with a timeout set that can be only a part."""

    def send(self, data: Any, flags: int = 0, /) -> int:
        self.sendall(data, flags)
        return len(data)


class _Connection(adbutils.AdbConnection):  # type: ignore[misc]
    """Unlike adbutils' own, it never starts a server, and does not sleep as it closes."""

    def __init__(self, server: AdbServer) -> None:
        # Not the base's constructor, which connects by itself. Its other methods all use `conn`.
        self._socket = _WholeSends(fileno=server.connect().detach())

    @property
    def conn(self) -> socket.socket:
        return self._socket

    @property
    def closed(self) -> bool:
        return self._socket.fileno() < 0

    def close(self) -> None:
        # Wakes a thread that is reading.
        with suppress(OSError):
            self.conn.shutdown(socket.SHUT_RDWR)
        self.conn.close()


class _Client(adbutils.AdbClient):  # type: ignore[misc]
    def __init__(self, server: AdbServer) -> None:
        super().__init__(_LOCAL_HOSTS[0], int(DEFAULT_PORT))
        self._server = server
        self._version: int | None = None

    def make_connection(self, timeout: float | None = None) -> _Connection:
        connection = _Connection(self._server)
        connection.conn.settimeout(timeout or ANSWER_TIMEOUT_S)
        return connection

    def server_version(self) -> int:
        """adbutils asks before every request."""
        self._version = self._version or super().server_version()
        return self._version
