"""Invented crashes, and the ways in which tools print them."""

import io
import zipfile
from collections import namedtuple

from pytest_arthook.crashes.files import read_crashes
from pytest_arthook.crashes.proto import tombstone_class

Entry = namedtuple("Entry", "pid tid level tag text time", defaults=["10:20:31.204"])

BANNER = " ".join(["***"] * 16)
MODULE = "/data/app/~~a==/org.demo.notes-b==/lib/arm64/libnotes.so"
HEALTHY = "05-06 10:20:31.204   700   731 D Weather: refreshed 3 cities\n"

FORMATS = {
    "brief": "{level}/{tag:<8}({pid:5}): {text}",
    "process": "{level}({pid:5}) {text}  ({tag})",
    "tag": "{level}/{tag:<8}: {text}",
    "thread": "{level}({pid:5}:{tid:5}) {text}",
    "raw": "{text}",
    "time": "05-06 {time} {level}/{tag:<8}({pid:5}): {text}",
    "threadtime": "05-06 {time} {pid:5} {tid:5} {level} {tag:<8}: {text}",
    "long": "[ 05-06 {time} {pid:5}:{tid:5} {level}/{tag:<8} ]\n{text}\n",
    "year-zone": "2024-05-06 {time} +0200 {pid:5} {tid:5} {level} {tag:<8}: {text}",
    "usec": "05-06 {time}517 {pid:5} {tid:5} {level} {tag:<8}: {text}",
    "nsec": "05-06 {time}517003 {pid:5} {tid:5} {level} {tag:<8}: {text}",
    "epoch": "         1714990831.204 {pid:5} {tid:5} {level} {tag:<8}: {text}",
    "monotonic": "    83.204 {pid:5} {tid:5} {level} {tag:<8}: {text}",
    "uid": "05-06 {time} 10177 {pid:5} {tid:5} {level} {tag:<8}: {text}",
    "uid-name": "05-06 {time} u0_a177 {pid:5} {tid:5} {level} {tag:<8}: {text}",
    "brief-uid": "{level}/{tag:<8}(10177:{pid:5}): {text}",
    "long-epoch": "[          1714990831.204 {pid:5}:{tid:5} {level}/{tag:<8} ]\n{text}\n",
    "color": "\x1b[38;5;196m05-06 {time} {pid:5} {tid:5} {level} {tag:<8}: {text}\x1b[0m",
    "studio-old": "2024-05-06 {time} {pid}-{tid}/org.demo.notes {level}/{tag}: {text}",
    "studio-new": "2024-05-06 {time} {pid:5}-{tid:<5} {tag:<23} pid-{pid:<32} {level}  {text}",
    "studio-compact": "{time}  {level}  {text}",
    "eclipse": "05-06 {time}: {level}/{tag}({pid}): {text}",
    "ci-job": "2024-05-06T08:00:00.1234567Z 05-06 {time} {pid:5} {tid:5} {level} {tag}: {text}",
    "bracketed-time": "[{time}] {level}/{tag}({pid}): {text}",
    "whole-seconds": "May  6 {time:.8} {level}/{tag}({pid}): {text}",
}


def dump(pid=4100, function="save_note", address=0x18):
    """As from Android 12, on arm64."""
    return [
        BANNER,
        "Build fingerprint: 'demo/slab/slab:14/DM1A/7:user/release-keys'",
        "Revision: '0'",
        "ABI: 'arm64'",
        "Timestamp: 2024-05-06 10:20:31.100000000+0200",
        "Cmdline: org.demo.notes",
        f"pid: {pid}, tid: {pid + 7}, name: saver  >>> org.demo.notes <<<",
        "uid: 10177",
        f"signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x{address:016x}",
        "Cause: null pointer dereference",
        "    x0  0000000000000000  x1  0000007b11223344  x2  0000000000000002",
        "    lr  0000007b11220040  sp  0000007fd0001000  pc  0000007b11220100",
        "backtrace:",
        f"      #00 pc {pid * 16:016x}  {MODULE} ({function}+24) (BuildId: 0a1b2c3d)",
        f"      #01 pc 0000000000002040  {MODULE} (flush(int, char const*)+8) (BuildId: 0a1b2c3d)",
        "      #02 pc 00000000000c0100  /apex/com.android.runtime/lib64/bionic/libc.so (start+64)",
    ]


def native_crash(pid=4100, tag="DEBUG", level="F", **details):
    fatal = (
        f"Fatal signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x18 in tid {pid + 7} "
        f"(saver), pid {pid} (org.demo.notes)"
    )
    lines = [Entry(pid + 50, pid + 50, level, tag, text) for text in dump(pid, **details)]
    return [Entry(pid, pid + 7, "F", "libc", fatal), *lines]


def java_stack(exception="java.lang.IllegalStateException: no notebook"):
    return [
        exception,
        "\tat org.demo.notes.Store.open(Store.kt:41)",
        "\tat org.demo.notes.Store$Saver.run(Unknown Source:2)",
        "\tat java.lang.Thread.run(Thread.java:1012)",
        "Caused by: java.io.IOException: disk is full",
        "\tat org.demo.notes.Disk.write(Native Method)",
        "\t... 3 more",
    ]


def java_crash(pid=4100, **details):
    heading = ["FATAL EXCEPTION: saver", f"Process: org.demo.notes, PID: {pid}"]
    texts = [*heading, *java_stack(**details)]
    return [Entry(pid, pid + 7, "E", "AndroidRuntime", text) for text in texts]


def anr(pid=4100):
    texts = [
        "ANR in org.demo.notes (org.demo.notes/.Editor)",
        f"PID: {pid}",
        "Reason: Input dispatching timed out (no focused window)",
        "Load: 1.5 / 1.2 / 0.9",
    ]
    return [Entry(900, 950, "E", "ActivityManager", text) for text in texts]


def logcat(entries, form="threadtime"):
    return "".join(FORMATS[form].format(**entry._asdict()) + "\n" for entry in entries)


def protobuf_tombstone(pid=4100):
    tombstone = tombstone_class()(arch=1, pid=pid, tid=pid + 7, command_line=[b"org.demo.notes"])
    tombstone.signal.name, tombstone.signal.code_name = b"SIGSEGV", b"SEGV_MAPERR"
    tombstone.signal.has_address, tombstone.signal.address = True, 0x18
    tombstone.threads.add(tid=pid).thread.backtrace.add(rel_pc=1, function=b"idle")
    thread = tombstone.threads.add(tid=pid + 7).thread
    thread.name = b"saver"
    thread.registers.add(name=b"x1", value=0x7B11223344)
    for pc, function in ((pid * 16, b"save_note"), (0x2040, b"flush"), (0xC0100, b"start")):
        thread.backtrace.add(rel_pc=pc, function=function, offset=24, file=MODULE.encode())
    return tombstone.SerializeToString()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def read(content):
    """From bytes, text or a list of lines."""
    text = "\n".join(content) + "\n" if isinstance(content, list) else content
    return read_crashes(io.BytesIO(text.encode() if isinstance(text, str) else text), "the file")


def summary(content):
    return [(crash.kind, crash.pid, len(crash.frames)) for crash in read(content)]
