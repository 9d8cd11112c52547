"""Says how to attach a debugger to an agent's process, on each kind of device."""

import re
import shlex
from contextlib import suppress
from pathlib import Path

from pytest_arthook.agent.target import Target

# Any free port will do. It is open only on the phone's loopback and the host's.
PORT = 5039
_LLDB_SERVER = "/data/local/tmp/lldb-server"
# By ABI, where an NDK has another name for it.
_NDK_FOLDERS = {"arm64-v8a": "aarch64", "armeabi-v7a": "arm", "x86": "i386"}


def how_to_attach(target: Target, pid: int) -> list[str]:
    on_host = _pid_on_host(target.device.server.address, pid) if target.lab else None
    if target.lab and on_host:
        return _on_a_lab(on_host, is_emulated=target.lab.cpu.emulated)
    if target.options["mode"] != "shell":
        return [
            f"Attach Android Studio's native debugger to process {pid}, which takes "
            "--mode debuggable-app. Its Java debugger would suspend the VM, and change the pause."
        ]
    return _on_a_phone(target.device.serial, target.abi, pid)


def _on_a_lab(pid: int, *, is_emulated: bool) -> list[str]:
    # gdb's library for threads would take the lab's thread ids for the host's.
    settings = [f"set sysroot /proc/{pid}/root", "set libthread-db-search-path /nowhere"]
    command = shlex.join(["gdb", *(x for each in settings for x in ("-iex", each)), "-p", str(pid)])
    if is_emulated:
        return [
            "This lab runs under qemu, so gdb shows the VM's memory, at its own addresses, but "
            "qemu's stacks and registers. In another terminal:",
            f"  {command}",
        ]
    return [
        "In another terminal, set your breakpoints and `continue` in:",
        f"  {command}",
    ]


def _on_a_phone(serial: str, abi: str, pid: int) -> list[str]:
    adb = shlex.join(["adb", "-s", serial])
    folder = _NDK_FOLDERS.get(abi, abi)
    server = f"$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/*/lib*/clang/*/lib/linux/{folder}"
    return [
        "In another terminal, with the NDK's lldb:",
        f"  {adb} push {server}/lldb-server {_LLDB_SERVER}",
        f"  {adb} forward tcp:{PORT} tcp:{PORT}",
        f"  {adb} shell {_LLDB_SERVER} gdbserver 127.0.0.1:{PORT} --attach {pid} &",
        f"  lldb -o 'gdb-remote {PORT}'",
    ]


def _pid_on_host(server_address: str, pid: int) -> int | None:
    """A lab numbers its own processes. Its adb server is reached through the first of them."""
    first = Path(server_address.partition(":")[2].partition("/root/")[0])
    namespace = (first / "ns/pid").readlink()
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_in_lab = (folder / "ns/pid").readlink() == namespace
            if is_in_lab and re.search(rf"(?m)^NSpid:.*\t{pid}$", (folder / "status").read_text()):
                return int(folder.name)
    return None
