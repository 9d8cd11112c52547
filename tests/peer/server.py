"""An adb server on loopback, which speaks the wire protocol for phones that the lab cannot be.

The requests are those of OVERVIEW.TXT, SERVICES.TXT and SYNC.TXT in adb's source. The words of
its refusals are from adb's transport.cpp. A late dump and a slow link have no source.
"""

import json
import re
import socket
import socketserver
import struct
import threading
import time
from contextlib import ExitStack, closing, contextmanager, suppress

from pytest_arthook.core.errors import DeviceError
from tests.peer.phone import running_phone

STDOUT, STDERR, EXIT = 1, 2, 3


class Peer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, phones_end):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.address = f"tcp:127.0.0.1:{self.server_address[1]}"
        self.phones = {}
        # Listed, but not usable: serial to state.
        self.unusable = {}
        self.latency_s = 0
        self.connections = []
        self._phones_end = phones_end

    def attach(self, profile, serial):
        self.phones[serial] = self._phones_end.enter_context(running_phone(profile, serial))
        return self.phones[serial]

    def unplug(self, phone):
        phone.state = "offline"
        for each in list(self.connections):
            if each.phone is phone:
                with suppress(OSError):
                    each.request.shutdown(socket.SHUT_RDWR)


@contextmanager
def running_peer():
    with ExitStack() as stack:
        peer = stack.enter_context(Peer(stack))
        threading.Thread(target=peer.serve_forever, args=[0.01], daemon=True).start()
        stack.callback(peer.shutdown)
        yield peer


def _read(connection, count):
    data = connection.recv(count, socket.MSG_WAITALL) if count else b""
    if len(data) < count:
        raise EOFError
    return data


class _Connection(socketserver.BaseRequestHandler):
    phone = None

    def handle(self):
        self._late = []
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.server.connections.append(self)
        with suppress(OSError, EOFError, DeviceError):
            self._host(self._request())
        self.server.connections.remove(self)

    def _request(self):
        return _read(self.request, int(_read(self.request, 4), 16)).decode()

    def _reply(self, text, word=b"OKAY"):
        self.request.sendall(b"%s%04x%s" % (word, len(text.encode()), text.encode()))

    def _host(self, request):
        phones = self.server.phones
        if request == "host:version":
            return self._reply("0029")
        if request == "host:devices":
            states = {serial: each.state for serial, each in phones.items()} | self.server.unusable
            return self._reply("".join(f"{serial}\t{state}\n" for serial, state in states.items()))
        serial = request.removeprefix("host:tport:serial:")
        serial = serial.removeprefix("host-serial:").removesuffix(":features")
        if serial not in phones:
            return self._reply(f"device '{serial}' not found", b"FAIL")
        self.phone = phones[serial]
        if self.phone.state != "device":
            return self._reply("device offline", b"FAIL")
        if request.endswith(":features"):
            return self._reply("shell_v2,cmd" if self.phone.profile.has_shell_v2 else "")
        self.request.sendall(b"OKAY" + bytes(8))
        return self._service(self._request())

    def _service(self, request):
        profile = self.phone.profile
        self.phone.requests.append(request)
        time.sleep(self.server.latency_s)
        service, _, command = request.partition(":")
        is_v2 = service.startswith("shell,v2")
        if len(request.encode()) >= profile.most_request_bytes or (is_v2 > profile.has_shell_v2):
            return self._reply("closed", b"FAIL")
        self.request.sendall(b"OKAY")
        if service == "sync":
            return self._sync()
        return self._automator() if service == "tcp" else self._shell(command, is_v2)

    def _shell(self, command, is_v2):
        with closing(self.phone.lab.adb.open_transport()) as lab:
            lab.send_command(f"shell,v2,raw:{self.phone.script(command)}")
            lab.check_okay()
            lab.conn.settimeout(None)
            threading.Thread(target=self._hang_up_with_client, args=[lab], daemon=True).start()
            kind, rest = None, b""
            while kind != EXIT:
                kind, length = struct.unpack("<BI", _read(lab.conn, 5))
                data = _read(lab.conn, length)
                if kind == STDOUT and "logcat" in command:
                    *lines, rest = (rest + data).split(b"\n")
                    data = self._log_lines(lines, is_v2)
                self._send(kind, data, is_v2)

    def _log_lines(self, lines, is_v2):
        lines = [self.phone.profile.logged(line + b"\n") for line in lines]
        lines = [line for line in lines if not re.search(self.phone.drops, line)]
        if not self.phone.dump_delay_s:
            return b"".join(lines)
        late = [line for line in lines if b" DEBUG " in line or b"Tombstone" in line]
        if late:
            self._late += late
            threading.Timer(self.phone.dump_delay_s, self._send_late, [is_v2]).start()
        return b"".join(line for line in lines if line not in late)

    def _send_late(self, is_v2):
        lines, self._late = self._late, []
        with suppress(OSError):
            self._send(STDOUT, b"".join(lines), is_v2)

    def _send(self, kind, data, is_v2):
        if is_v2:
            self.request.sendall(struct.pack("<BI", kind, len(data)) + data)
        elif kind != EXIT:
            self.request.sendall(data.replace(b"\n", b"\r\n"))

    def _hang_up_with_client(self, lab):
        with suppress(OSError):
            self.request.recv(1)
        lab.close()

    def _sync(self):
        word, length = struct.unpack("<4sI", _read(self.request, 8))
        path = _read(self.request, length).decode()
        if word == b"SEND":
            self.phone.receive(path.rpartition(",")[0], b"".join(self._chunks()))
            self.request.sendall(b"OKAY" + bytes(4))
        elif word == b"STAT":
            size = self.phone.lab.adb.sync.stat(path).size
            self.request.sendall(b"STAT" + struct.pack("<III", 0o100644 * bool(size), size, 1))
        elif "/tombstones/" in path and not self.phone.profile.shows_tombstones:
            self.request.sendall(b"FAIL" + struct.pack("<I", 17) + b"Permission denied")
        else:
            data = self.phone.lab.read_bytes(path)
            self.request.sendall(b"DATA" + struct.pack("<I", len(data)) + data + b"DONE" + bytes(4))

    def _chunks(self):
        while (header := struct.unpack("<4sI", _read(self.request, 8)))[0] == b"DATA":
            yield _read(self.request, header[1])

    def _automator(self):
        """The HTTP server of uiautomator2's jar, as uiautomator2/core.py expects it."""
        with self.request.makefile("rb") as file:
            lines = list(iter(lambda: file.readline().strip().lower(), b""))
            file.read(sum(int(each[15:]) for each in lines if each.startswith(b"content-length:")))
        answer = json.dumps({"result": {"productName": self.phone.profile.codename}}).encode()
        body = b"pong" if b"/ping" in lines[0] else answer
        self.request.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
