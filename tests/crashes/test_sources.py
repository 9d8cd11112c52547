"""Crashes from everything that is not a plain logcat."""

import pytest

from tests.crashes.samples import (
    BANNER,
    HEALTHY,
    MODULE,
    Entry,
    anr,
    dump,
    java_crash,
    java_stack,
    logcat,
    native_crash,
    protobuf_tombstone,
    read,
    summary,
    zipped,
)

MAIN_THREAD = [
    "  #00  pc 0x000000000004c35c  /apex/com.android.runtime/lib64/bionic/libc.so (syscall+28)",
    "  at org.demo.notes.Store.sync (Store.kt:90)",
    "  - waiting to lock <0x0a1b2c3d> (a java.lang.Object) held by thread 12",
    "  at android.os.Looper.loop (Looper.java:288)",
]
OTHER_THREAD = [
    '"saver" tid=12 Native',
    "  #00  pc 0x000000000004c35c  /system/lib64/libc.so (write+8)",
    "  at org.demo.notes.Disk.write (Native method)",
]
TRACES = [
    "----- pid 4100 at 2024-05-06 10:20:31.204518+0200 -----",
    "Cmd line: org.demo.notes",
    *(f"Histogram {number}: 0" for number in range(300)),
    '"main" prio=5 tid=1 Blocked',
    '  | group="main" sCount=1',
    *MAIN_THREAD,
    *OTHER_THREAD,
    "----- end 4100 -----",
]
ANDROID_STACK = [*java_stack()[:3], "  at android.os.Looper.loop (Looper.java:288)"]


def dropbox(tag, pid, body):
    heading = f"2024-05-06 10:20:33 {tag} (compressed text, 912 bytes)"
    return ["=" * 40, heading, "Process: org.demo.notes", f"PID: {pid}", "Flags: 0x1", "", *body]


@pytest.mark.parametrize("lines_before", [0, 4000])
def test_dropbox(lines_before):
    entries = [
        *dropbox("data_app_strictmode", 10, java_stack()),
        *dropbox("data_app_crash", 20, java_stack()),
        *dropbox("system_server_wtf", 30, java_stack()),
        *dropbox("data_app_anr", 4100, ["Subject: executing service org.demo.notes/.S", *TRACES]),
        *dropbox("data_app_native_crash", 50, dump(50)),
        *dropbox("SYSTEM_TOMBSTONE", 50, dump(50)),
    ]

    assert summary(HEALTHY * lines_before + "\n".join(entries)) == [
        ("java", 20, 3),
        ("anr", 4100, 2),
        ("native", 50, 3),
    ]


def test_a_dropbox_entry_with_no_stack_does_not_adopt_the_next():
    entries = dropbox("data_app_crash", 20, []) + dropbox("data_app_wtf", 30, java_stack())

    assert summary(entries) == [("java", 20, 0)]


def test_a_dropbox_file_has_no_heading():
    assert summary(["Process: org.demo.notes", "PID: 20", "", *ANDROID_STACK]) == [("java", 20, 3)]


def test_an_anr_file():
    [crash] = read(["Subject: Input dispatching timed out (no window)", "", *TRACES])

    assert (crash.kind, crash.pid, crash.process) == ("anr", 4100, "org.demo.notes")
    assert [frame.line for frame in crash.frames] == [90, 288]


def test_an_anr_does_not_take_another_processes_stack():
    assert summary(logcat(anr(pid=77)) + "\n".join(TRACES)) == [("anr", 77, 0)]


@pytest.mark.parametrize(
    "heading",
    ['"main" tid=1 Blocked', '"main" tid=1 Timed Waiting', "main (native):tid=1 systid=9"],
)
def test_a_consoles_anr_is_no_native_crash(heading):
    assert summary([heading, *MAIN_THREAD, "", *OTHER_THREAD]) == [("anr", None, 2)]


@pytest.mark.parametrize("before", ["", "Exception ", "Fatal Exception: ", "It dies:\n```\n"])
def test_a_consoles_java_crash(before):
    [crash] = read(before + "\n".join(ANDROID_STACK))

    assert (crash.exception, crash.pid) == ("java.lang.IllegalStateException", None)
    assert len(crash.frames) == 3


def test_two_play_console_stacks_with_no_pid():
    def paste(pid):
        return [BANNER, "pid: 0, tid: 0 >>> org.demo.notes <<<", "", *dump(pid)[-4:]]

    assert summary(paste(1) + paste(2)) == [("native", None, 3)] * 2


def test_crashlytics_native_crash():
    stack = ["#00 pc 0x5e10 libnotes.so (BuildId: 0a1b)", "#01 pc 0x6f20 libart.so "]

    [crash] = read(["Crashed: Thread: SIGSEGV  0x0000000000000040", *stack, "", "Thread:", *stack])

    assert (crash.signal, crash.fault_addr) == ("SIGSEGV", 0x40)
    assert [frame.module for frame in crash.frames] == ["libnotes.so", "libart.so"]


@pytest.mark.parametrize(
    ("kind", "body", "frames"), [("java", java_stack(), 3), ("anr", TRACES[1:], 2)]
)
def test_a_reporter_that_writes_every_kind_as_a_tombstone(kind, body, frames):
    heading = [BANNER, f"Crash type: '{kind}'", "ABI: 'arm64'", dump()[6]]

    other = ["--- " * 15 + "---", "pid: 4100, tid: 9, name: idle  >>> org.demo.notes <<<"]

    assert summary(heading + body + other) == [(kind, 4100, frames)]


def test_a_reporter_that_prints_the_signal_first():
    lines = dump()
    lines.insert(0, lines.pop(8))

    [crash] = read(lines)

    assert (crash.pid, crash.signal, len(crash.frames)) == (4100, "SIGSEGV", 3)


def test_studio_prefixes_only_a_messages_first_line():
    first, *rest = java_crash()
    heading = logcat([first._replace(text=f"{first.text} (Ask Gemini)")], "studio-new")

    [crash] = read(heading + "".join(f"{' ' * 90}{entry.text}\n" for entry in rest))

    assert (crash.pid, crash.tid, crash.thread, len(crash.frames)) == (4100, 4107, "saver", 3)


@pytest.mark.parametrize("report", [native_crash()[1:], java_crash()], ids=["native", "java"])
@pytest.mark.parametrize("columns_hidden", [0, 35])
def test_studio_leaves_out_a_repeated_tag(report, columns_hidden):
    text = logcat([report[0], *(entry._replace(tag="") for entry in report[1:])], "studio-new")

    [crash] = read([line[columns_hidden:] for line in text.splitlines()])

    assert (crash.pid, len(crash.frames)) == (4100, 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_message_in_any_script_survives_stray_bytes_elsewhere(encoding):
    text = logcat(java_crash(exception="java.lang.Error: 笔记本不存在 é"))

    [crash] = read(text.encode(encoding) + b"\xe7")

    assert crash.cause == "笔记本不存在 é"


def test_android_5_on_32_bit_arm():
    lines = [
        "pid: 300, tid: 301, name: saver  >>> org.demo.notes <<<",
        "signal 7 (SIGBUS), code 1 (BUS_ADRALN), fault addr 0xb4a01002",
        "    r0 b4a01002  r1 00000001  r2 00000000  r3 00000004",
        "backtrace:",
        "    #00 pc 0001a2b4  /system/lib/libnotes.so (_ZN5Store4saveEi+3)",
        "stack:",
        "    #00  bed01000  b6f00001  /system/lib/libc.so (free+8)",
    ]

    [crash] = read(logcat([Entry(90, 90, "I", "DEBUG", text) for text in lines], "brief"))

    assert (crash.pid, crash.code, crash.registers["r0"]) == (300, "BUS_ADRALN", 0xB4A01002)
    assert [frame.function for frame in crash.frames] == ["Store::save(int)"]


@pytest.mark.parametrize("form", ["brief", "threadtime", "studio-old"])
def test_an_old_fatal_line_has_its_pid_in_the_prefix(form):
    text = "Fatal signal 11 (SIGSEGV), code 2, fault addr 0x8 in tid 301 (saver)"

    [crash] = read(logcat([Entry(300, 301, "F", "libc", text)], form))

    assert (crash.pid, crash.tid, crash.code) == (300, 301, "SEGV_ACCERR")


@pytest.mark.parametrize("form", ["raw", "brief", "threadtime", "long"])
@pytest.mark.parametrize(
    "message",
    [
        "waited 1.500 s",
        "late at 10:20:31.204 again",
        "child got signal 9 (SIGKILL), code 0",
        "url ?a=1&copy=2 -> failed",
    ],
)
def test_an_abort_message_can_look_like_other_things(message, form):
    entries = native_crash()[1:]
    entries.insert(9, entries[0]._replace(text=f"Abort message: '{message}'"))

    [crash] = read(logcat(entries, form))

    assert (crash.abort_message, len(crash.frames)) == (message, 3)


@pytest.mark.parametrize(
    ("printed", "module", "symbol"),
    [
        ("/a/base.apk!libn.so (offset 0x1000) (f()+4) (BuildId: 0a)", "/a/base.apk!libn.so", "f()"),
        ("/memfd:jit-cache (deleted) (a.B.c+4)", "/memfd:jit-cache", "a.B.c"),
        ("[anon:main space (region space)]", "[anon:main space (region space)]", None),
        ("/a/libn.so [arm64-v8a::0a1b]", "/a/libn.so", None),
        ("/a/libn.so (f(int, cha", "/a/libn.so", "f(int, cha"),
        ("/a/libn.so (f(Foo&lt;int&gt;&amp;)+4)", "/a/libn.so", "f(Foo<int>&)"),
    ],
)
def test_a_frames_module_and_symbol(printed, module, symbol):
    [crash] = read(["backtrace:", f"  #00 pc 00001000  {printed}"])

    assert (crash.frames[0].module, crash.frames[0].symbol) == (module, symbol)


def test_a_tombstones_other_threads_are_left_out():
    other = ["--- " * 15 + "---", "pid: 4100, tid: 4100, name: main  >>> org.demo.notes <<<"]

    assert summary(dump() + other + dump(9)[-6:]) == [("native", 4100, 3)]


def test_recursion_keeps_its_repeated_frames():
    entries = java_crash()

    assert summary(logcat(entries[:3] + [entries[3]] * 6)) == [("java", 4100, 6)]


@pytest.mark.parametrize(
    "text",
    [
        "pid: 4100, tid: 4107",
        "#00 pc 0000000000001000  /system/lib64/libutils.so (dump+4)",
        "Build fingerprint: 'demo/slab'",
        BANNER,
        "Process 4100 exited due to signal 9 (Killed)",
    ],
)
def test_a_healthy_line_that_looks_like_a_dumps(text):
    assert read(HEALTHY + logcat([Entry(70, 71, "D", "Notes", text)])) == []


def test_protobuf_tombstone():
    [crash] = read(protobuf_tombstone())

    assert (crash.pid, crash.tid, crash.thread, crash.abi) == (4100, 4107, "saver", "arm64")
    assert (crash.signal, crash.code, crash.fault_addr) == ("SIGSEGV", "SEGV_MAPERR", 0x18)
    assert (crash.frames[0].module, crash.frames[0].symbol) == (MODULE, "save_note")
    assert crash.registers == {"x1": 0x7B11223344}


def test_a_bugreport_tells_each_crash_once():
    log = logcat([*native_crash(), *java_crash(5200)])
    bugreport = {
        "version.txt": "2.0",
        "bugreport-slab.txt": "== dumpstate: 2024-05-06\n" + log + "\n".join(TRACES),
        "FS/data/tombstones/tombstone_03": "\n".join(dump()),
        "FS/data/tombstones/tombstone_03.pb": protobuf_tombstone(),
        "FS/data/tombstones/tombstone_04.pb": protobuf_tombstone(6300),
        "screenshot.png": b"\x89PNG",
    }

    assert summary(zipped(bugreport)) == [
        ("native", 4100, 3),
        ("java", 5200, 3),
        ("native", 6300, 3),
    ]
