"""Starts a lab in namespaces of its own. It ends when this process does, however that ends."""

import json
import os
import secrets
import struct
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pytest_arthook.core.errors import LabError
from pytest_arthook.devices.device import Device
from pytest_arthook.devices.info import LAB_HARDWARE, USUAL_PAGE_BYTES, DeviceInfo
from pytest_arthook.devices.server import ADB_ERRORS, AdbServer
from pytest_arthook.lab import host, vm
from pytest_arthook.lab.image import image
from pytest_arthook.lab.spec import LabSpec

# In the lab's own network namespace, so not a port of the host's.
SERIAL = "127.0.0.1:5037"
SHELL_UID = "2000"
START_TIMEOUT_S = 60
STOP_TIMEOUT_S = 10
POLL_S = 0.003

# adbd asks for no key and also listens on vsock, which a network namespace does not hide.
_DENY_VSOCK = [
    (0x20, 0, 0, 0),  # load the system call's number
    (0x15, 0, 3, 41),  # not socket(): allow
    (0x20, 0, 0, 16),  # load its first argument
    (0x15, 0, 1, 40),  # not AF_VSOCK: allow
    (0x06, 0, 0, 0x00050000 | 97),  # fail with EAFNOSUPPORT
    (0x06, 0, 0, 0x7FFF0000),  # allow
]


def lab_info(spec: LabSpec, serial: str = "") -> DeviceInfo:
    """What the lab will say of itself, known without starting it."""
    codename = spec.name.replace(":", "-")
    return DeviceInfo(
        serial=serial,
        model=f"arthook {codename}",
        codename=codename,
        api=spec.api,
        abis=(spec.cpu.abi,),
        fingerprint=f"arthook/{codename}/{spec.cpu.debian}:{spec.art.version}/LAB/1:user/test-keys",
        art_version=str(spec.art.version),
        page_bytes=USUAL_PAGE_BYTES,
        hardware=LAB_HARDWARE,
        booted=True,
    )


@contextmanager
def running_lab(
    spec: LabSpec, name: str = "", replaced: Mapping[Path, bytes] = {}
) -> Iterator[Device]:
    """`replaced` has other contents for files of the lab's image."""
    root, info = image(spec), lab_info(spec, f"lab-{secrets.token_hex(4)}")
    with ExitStack() as stack:
        copies = {path: _file_of(stack, content) for path, content in replaced.items()}
        output, report = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(2))
        files = [_file_of(stack, text) for text in (_properties(spec, info), vm.settings(spec))]
        files.append(_file_of(stack, b"".join(struct.pack("HBBI", *op) for op in _DENY_VSOCK)))
        process = subprocess.Popen(
            _command(spec, _mounts(root, copies), report.fileno(), *files),
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            pass_fds=[report.fileno(), *files, *copies.values()],
            start_new_session=True,
        )
        stack.callback(_stop, process)
        deadline = time.monotonic() + START_TIMEOUT_S
        while not (server := _server_if_ready(report.fileno())):
            if process.poll() is not None or time.monotonic() > deadline:
                host.require_namespaces()
                said = os.pread(output.fileno(), 2000, 0).decode(errors="replace")
                raise LabError(f"{spec.name} did not start:\n{said}")
            time.sleep(POLL_S)
        yield Device(server, SERIAL, name or spec.name, info)


def _mounts(root: Path, copies: Mapping[Path, int]) -> list[str]:
    """A copy lies in the lab's own memory, so that a killed run leaves no file behind."""
    words = []
    for folder in root.iterdir():
        words += ["--ro-bind", str(folder), f"/{folder.name}"]
    for folder in {each.parent for each in copies}:
        words += ["--tmpfs", f"/{folder.relative_to(root)}"]
        for path in folder.iterdir():
            if path in copies:
                words += ["--perms", "0555", "--file", str(copies[path])]
            elif path.is_symlink():
                words += ["--symlink", str(path.readlink())]
            else:
                words += ["--ro-bind", str(path)]
            words.append(f"/{path.relative_to(root)}")
    return words


def _command(
    spec: LabSpec,
    mounts: list[str],
    report: int,
    properties: int,
    options: int,
    seccomp: int,
) -> list[str]:
    words = ["bwrap", "--unshare-all", "--unshare-user", "--uid", SHELL_UID, "--gid", SHELL_UID]
    words += ["--as-pid-1", "--cap-drop", "ALL", "--hostname", "localhost", "--clearenv"]
    words += ["--info-fd", str(report), "--seccomp", str(seccomp)]
    words += mounts
    words += ["--symlink", "system/bin", "/bin", "--proc", "/proc", "--ro-bind", "/sys", "/sys"]
    words += ["--dev", "/dev", "--dir", "/dev/socket", "--tmpfs", "/data", "--tmpfs", "/tmp"]
    words += ["--file", str(properties), "/dev/properties", "--file", str(options), "/dev/vm"]
    if spec.cpu.emulated:
        words += ["--ro-bind", str(host.qemu()), "/dev/qemu"]
    for name, value in (
        ("PATH", "/system/bin"),
        ("ANDROID_ROOT", "/system"),
        ("ANDROID_DATA", "/data"),
    ):
        words += ["--setenv", name, value]
    return [*words, "--chdir", "/", "/system/bin/init"]


def _properties(spec: LabSpec, info: DeviceInfo) -> bytes:
    values = {
        **vm.properties(spec),
        "ro.build.fingerprint": info.fingerprint,
        "ro.build.type": "user",
        "ro.build.version.codename": "REL",
        "ro.build.version.preview_sdk": "0",
        "ro.build.version.release": info.art_version,
        "ro.build.version.sdk": info.api,
        "ro.hardware": info.hardware,
        "ro.product.cpu.abi": info.abis[0],
        "ro.product.cpu.abilist": info.abis[0],
        "ro.product.cpu.abilist64": info.abis[0],
        "ro.product.device": info.codename,
        "ro.product.model": info.model,
        "ro.serialno": info.serial,
        "sys.boot_completed": "1",
    }
    return "".join(f"[{name}]: [{value}]\n" for name, value in values.items()).encode()


def _file_of(stack: ExitStack, content: bytes) -> int:
    file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    os.pwrite(file.fileno(), content, 0)
    return file.fileno()


def _server_if_ready(report: int) -> AdbServer | None:
    """The socket is reached through /proc, so that a killed run leaves no file behind."""
    with suppress(ValueError, *ADB_ERRORS):
        pid = json.loads(os.pread(report, 4096, 0))["child-pid"]
        server = AdbServer(f"localfilesystem:/proc/{pid}/root/dev/socket/adb")
        if server.states().get(SERIAL) == "device":
            return server
    return None


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """init ends with its input, and takes its whole pid namespace along."""
    try:
        process.communicate(timeout=STOP_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, 9)
        process.wait(STOP_TIMEOUT_S)
