"""Reports with no dump, no line ends or no separators, and those in other programs' words."""

import gzip
import json

import pytest

from pytest_arthook.core.errors import UsageError
from pytest_arthook.crashes import files
from pytest_arthook.crashes.stack import signature
from tests.crashes.samples import (
    FORMATS,
    HEALTHY,
    Entry,
    dump,
    java_crash,
    java_stack,
    logcat,
    native_crash,
    read,
    zipped,
)

REASON = "Check failed: klass != nullptr"
ABORT = [
    f"class_linker.cc:90] {REASON}",
    "class_linker.cc:90]   in a second line",
    "runtime.cc:600] Runtime aborting...",
    "runtime.cc:600] All threads:",
    'runtime.cc:600] "main" prio=5 tid=1 Native',
    "runtime.cc:600]   | sysTid=4100 nice=0",
    "runtime.cc:600]   native: #00 pc 00001000  /lib/libc.so (epoll_wait+4)",
    "runtime.cc:600] Aborting thread:",
    'runtime.cc:600] "saver" prio=5 tid=9 Runnable',
    "runtime.cc:600]   | sysTid=4107 nice=0",
    "runtime.cc:600]   native: #00 pc 00002000  /lib/libart.so (art::DumpNativeStack(int)+8)",
    "runtime.cc:600]   native: #01 pc 00003000  /lib/libart.so (art::Runtime::Abort(char*)+8)",
    "runtime.cc:600]   native: #02 pc 00004000  /lib/libart.so (art::ClassLinker::Link()+8)",
    f"runtime.cc:608] {REASON}",
]


def abort(pid=4100, level="F", lines=ABORT):
    return [Entry(pid, pid + 7, level, "rg.demo.notes", text) for text in lines]


def its_dump():
    """The `Fatal signal` line first."""
    segv = "11 (SIGSEGV), code 1 (SEGV_MAPERR)"
    return [
        each._replace(text=each.text.replace(segv, "6 (SIGABRT), code -1 (SI_QUEUE)"))
        for each in native_crash()
    ]


def signatures(content):
    return [signature(crash) for crash in read(content)]


@pytest.mark.parametrize("form", FORMATS)
def test_an_abort_with_no_dump(form):
    [crash] = read(HEALTHY * 3100 + logcat(abort(), form))

    assert (crash.tid, crash.thread, crash.abort_message) == (4107, "saver", REASON)
    assert signature(crash) == "SIGABRT in art::ClassLinker::Link"


@pytest.mark.parametrize("form", FORMATS)
def test_an_abort_and_its_dump_are_one_crash_with_the_dumps_stack(form):
    [crash] = read(logcat(abort() + its_dump(), form))

    assert (signature(crash), crash.abort_message) == (signatures(logcat(its_dump()))[0], REASON)
    assert not crash.from_abort_log


def test_an_abort_in_a_tombstones_own_log_or_another_file_is_the_same_crash():
    tombstone, log = logcat(its_dump()[1:], "raw"), logcat(abort() + its_dump()[:1])

    assert signatures(tombstone + log) == signatures(tombstone)
    assert signatures(zipped({"log.txt": log, "tombstone_01": tombstone})) == signatures(tombstone)


def test_a_reason_that_is_no_check_comes_from_the_message_before():
    lines = ["heap.cc:1] Tried to mark 0x10", "heap.cc:1] more", *ABORT[2:-1]]

    assert read(logcat(abort(lines=lines)))[0].abort_message == "Tried to mark 0x10"


@pytest.mark.parametrize("form", ["threadtime", "raw"])
def test_two_aborts_are_two_crashes(form):
    other = [each.replace("4107", "5207").replace("klass", "self") for each in ABORT]

    assert len(read(logcat(abort() + abort(5200, lines=other), form))) == 2


def test_the_same_words_below_the_fatal_level_are_no_crash():
    caught = "Fatal signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x10 was caught"

    assert read(logcat(abort(level="W", lines=[*ABORT[:2], caught]))) == []


@pytest.mark.parametrize("separator", ["--- " * 15 + "---", ""])
def test_a_signal_line_for_every_thread(separator):
    def thread(tid):
        ids = f"pid: 4100, tid: {tid}, name: idle  >>> org.demo.notes <<<"
        stopped = "signal 5 (SIGTRAP), code -32763 (?), fault addr 0x1"
        return [separator, ids, stopped, *dump(tid)[-6:]]

    others = [line for tid in range(4200, 4289) for line in thread(tid)]

    assert [crash.tid for crash in read(dump() + others + dump(5200))] == [4107, 5207]


@pytest.mark.parametrize("joint", [" ", "\\n", "<br>"])
@pytest.mark.parametrize("form", ["raw", "threadtime", "brief", "time", "studio-old"])
@pytest.mark.parametrize("report", [native_crash, java_crash])
def test_line_ends_that_were_lost(report, form, joint):
    text = logcat(report(), form)

    [crash], [whole] = read(text.replace("\n", joint)), read(text)

    assert (crash.pid, crash.frames, crash.cause) == (whole.pid, whole.frames, whole.cause)
    assert (crash.registers, crash.exception) == (whole.registers, whole.exception)


@pytest.mark.parametrize("stack", [java_stack(), dump()[-3:]])
def test_a_stack_that_a_healthy_process_logs_on_one_line(stack):
    assert read(logcat([Entry(70, 71, "D", "Notes", " ".join(stack))])) == []


def test_the_monkeys_native_crash_is_not_also_a_java_one():
    lines = ["CRASH: org.demo.notes (pid 4100)", "Short Msg: Native crash", *dump()]

    [crash] = read([f"// {line}" for line in lines])

    assert (crash.kind, crash.pid, len(crash.frames)) == ("native", 4100, 3)


def test_traces_with_no_heading_say_so_and_a_bugreports_are_no_anr():
    traces = [
        "----- pid 9 at 2024-05-06 10:20:31 -----",
        '"main" prio=5 tid=1 Native',
        "at a.B.c(B.java)",
    ]

    assert "kill -3" in read(traces)[0].notes[0]
    assert read(["------ VM TRACES JUST NOW (/data/anr/x) ------", *traces]) == []


def test_grapheneos_abort_and_frames_with_no_symbol():
    [crash] = read(
        [
            "cmdline: org.demo.notes",
            "abortMessage: no page",
            "signal: 6 (SIGABRT), code -1 (SI_QUEUE), senderUid 10177",
            "threadName: saver",
            "backtrace:",
            "    /memfd:jit-cache (deleted) (pc 2a0)",
            "    /a/libn.so (f(int, char)+4, pc 1a2b0)",
        ]
    )

    assert (crash.process, crash.thread, crash.abort_message) == (
        "org.demo.notes",
        "saver",
        "no page",
    )
    assert [(f.module, f.symbol, f.pc) for f in crash.frames] == [
        ("/memfd:jit-cache", None, 0x2A0),
        ("/a/libn.so", "f(int, char)", 0x1A2B0),
    ]


def export(entries):
    def message(each):
        header = {"logLevel": "ASSERT", "pid": each.pid, "tid": each.tid, "tag": each.tag}
        return {"header": {**header, "timestamp": {"seconds": 9}}, "message": each.text}

    return json.dumps({"metadata": {}, "logcatMessages": [message(each) for each in entries]})


def test_studios_export_of_a_native_crash_and_of_none():
    assert signatures(export(native_crash())) == signatures(logcat(native_crash()))
    assert read(export([])) == []


def test_gzipped_logs_in_a_zip():
    archive = zipped({"SYSTEM_TOMBSTONE@1.txt.gz": gzip.compress(logcat(native_crash()).encode())})

    assert signatures(archive) == signatures(logcat(native_crash()))


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (export(native_crash())[:-40], "not a whole export of Android Studio"),
        ('{"metadata": {}}', "lacks 'logcatMessages'"),
        ('{"logcatMessages": [3]}', "another form"),
        (gzip.compress(HEALTHY.encode())[:-9], "damaged gzip"),
        (gzip.compress(HEALTHY.encode() * 100), "unpacks to over 5,000 bytes"),
        (zipped({f"{n}.txt.gz": gzip.compress(HEALTHY.encode() * 50) for n in "ab"}), "to over"),
    ],
    ids=["cut export", "other JSON", "odd export", "cut gzip", "large gzip", "large together"],
)
def test_what_cannot_be_read_says_why(monkeypatch, data, said):
    monkeypatch.setattr(files, "MAX_UNZIPPED_BYTES", 5000)

    with pytest.raises(UsageError, match=said):
        read(data)
