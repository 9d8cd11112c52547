"""Crashes as LSPosed, `dumpsys activity exit-info` and Sentry tell them."""

import json

import pytest

from pytest_arthook.core.errors import UsageError
from pytest_arthook.crashes.diagnosis import DiagnosisRules
from pytest_arthook.crashes.stack import signature
from tests.crashes.samples import (
    HEALTHY,
    Entry,
    anr,
    java_crash,
    java_stack,
    logcat,
    native_crash,
    read,
    summary,
    zipped,
)

RULES = DiagnosisRules.load()
UNCAUGHT = [f"Crash unexpectedly: {java_stack()[0]}", *java_stack()[1:]]


def lsposed(lines, tag="LSPosed-Bridge", level="I", pid=4100):
    """Only a message's first line has a prefix."""
    prefix = f"[ 2024-05-06T10:20:31.204    10177:{pid:6}:{pid + 7:6} {level}/{tag:<15} ] "
    return prefix + "\n".join(lines) + "\n"


@pytest.mark.parametrize("tag", ["LSPosed-Bridge", "VectorLegacyBridge"])
def test_a_modules_log_with_caught_and_uncaught_exceptions(tag):
    caught = lsposed(java_stack("java.lang.NoSuchMethodError: a#b"), tag, "E")
    log = caught + lsposed(UNCAUGHT, tag) + caught + lsposed(UNCAUGHT, tag, pid=5200) + caught

    crashes = read("----part 1 start----\n" + log)

    assert [(each.pid, each.tid, len(each.frames)) for each in crashes] == [
        (4100, 4107, 3),
        (5200, 5207, 3),
    ]
    assert crashes[0].cause == "no notebook"


def test_a_verbose_log_tells_a_crash_once():
    fatal = lsposed([each.text for each in java_crash()], "AndroidRuntime", "E")
    logs = {"log/modules_1.log": lsposed(UNCAUGHT), "log/verbose_1.log": lsposed(UNCAUGHT) + fatal}

    assert summary(logs["log/verbose_1.log"]) == summary(zipped(logs)) == [("java", 4100, 3)]


@pytest.mark.parametrize("form", ["threadtime", "brief", "long", "studio-old", "studio-new"])
def test_the_bridges_line_in_logcat(form):
    entries = [Entry(4100, 4107, "I", "LSPosed-Bridge", text) for text in UNCAUGHT]

    [crash] = read(HEALTHY * 3100 + logcat(entries, form))

    assert (crash.exception, len(crash.frames)) == ("java.lang.IllegalStateException", 3)


def test_an_obfuscated_exception_and_one_that_android_does_not_print():
    log = lsposed(["Crash unexpectedly: qx", *UNCAUGHT[1:]])
    log += lsposed(["Crash unexpectedly: "], pid=52) + lsposed(java_stack(), pid=52)

    assert [(each.exception, len(each.frames)) for each in read(log)] == [("qx", 3), (None, 0)]


@pytest.mark.parametrize(
    "log",
    [
        lsposed(java_stack(), level="E"),
        lsposed(["[Tweak] hook failed", *java_stack()]),
        lsposed(["Crash unexpectedly: ", *java_stack()], "LSPosedLogcat", "E"),
        lsposed(UNCAUGHT, "Notes", "W"),
        logcat([Entry(70, 71, "E", "Xposed", text) for text in java_stack()], "time"),
        logcat([Entry(70, 71, "I", "EdXposed-Bridge", text) for text in java_stack()]),
    ],
    ids=["thrown", "with words", "log reader", "an app's words", "Xposed", "EdXposed"],
)
def test_what_a_module_catches_is_no_crash(log):
    assert read(log) == read(f"My log:\n```\n{log}```\n") == []


def test_the_bridges_tag_shows_that_a_framework_was_there():
    thrown = "java.lang.IncompatibleClassChangeError: expected to be of type static"

    [crash] = read(lsposed([f"Crash unexpectedly: {thrown}", *UNCAUGHT[1:]]))

    assert RULES.diagnose(crash).name == "backup-resolved-again"


@pytest.mark.parametrize(
    ("below", "is_blamed"),
    [
        ("de.robv.android.xposed.XposedBridge.invokeOriginalMethodNative", True),
        ("java.lang.reflect.Method.invoke J.callback LSPHooker_.loadLibrary", True),
        ("de.robv.android.xposed.XposedBridge.<clinit>", False),
        ("java.lang.reflect.Method.invoke a.Loader.load LSPHooker_.onCreate", False),
    ],
)
def test_a_library_is_not_found_for_the_wrong_caller(below, is_blamed):
    names = ["java.lang.Runtime.loadLibrary", "java.lang.System.loadLibrary", *below.split()]
    thrown = 'java.lang.UnsatisfiedLinkError: PathClassLoader[] couldn\'t find "libn.so"'

    [crash] = read([thrown, *(f"\tat {name}(Unknown Source)" for name in names)])

    diagnosis = RULES.diagnose(crash)
    assert (diagnosis and diagnosis.name) == ("original-sees-another-caller" if is_blamed else None)


def exit_info(*exits, lines="0 6 10"):
    """`lines` has the fields that begin a line, in which versions of Android differ."""
    text = "ACTIVITY MANAGER PROCESS EXIT INFO (dumpsys activity exit-info)\n  package: org.demo"
    for number, (pid, reason, status, description) in enumerate(exits):
        fields = [
            *("timestamp=2024-05-06 10:20:33.000", f"pid={pid}", "realUid=10177"),
            *("packageUid=10177", "definingUid=10177", "user=0", "process=org.demo.notes"),
            *(f"reason={reason}", "subreason=6 (MEMORY PRESSURE)", f"status={status}"),
            *("importance=100", "pss=0,00", f"description={description}", "state=empty"),
        ]
        text += f"\n    ApplicationExitInfo #{number}:"
        for at, each in enumerate(fields):
            text += ("\n      " if str(at) in lines.split() else " ") + each
    return text + "\n"


HARMLESS = [
    (11, "1 (EXIT_SELF)", 11, "null"),
    (12, "2 (SIGNALED)", 9, "null"),
    (13, "3 (LOW_MEMORY)", 0, "null"),
    (14, "10 (USER REQUESTED)", 0, "stop org.demo due to from pid=77 reason=6 (ANR)"),
    (15, "13 (OTHER KILLS BY SYSTEM)", 0, "crash"),
    (16, "16 (PACKAGE UPDATED)", 0, "null"),
]
HARMFUL = [
    (4100, "5 (APP CRASH(NATIVE))", 11, "crash"),
    (5200, "4 (APP CRASH(EXCEPTION))", 0, "crash"),
    (6300, "6 (ANR)", 0, "bg anr: executing service"),
    (7400, "2 (SIGNALED)", 6, "null"),
]
every_layout = pytest.mark.parametrize(
    "lines", ["0 6 10", "0 6 10 12", " ".join(map(str, range(14)))]
)


@every_layout
@pytest.mark.parametrize("joint", ["\n", " ", "\n> "])
def test_only_some_exits_are_crashes(lines, joint):
    text = exit_info(*HARMLESS[:3], *HARMFUL, *HARMLESS[3:], lines=lines)

    crashes = read(text.replace("\n", joint))

    assert [(each.kind, each.pid, each.signal, each.cause) for each in crashes] == [
        ("native", 4100, "SIGSEGV", None),
        ("java", 5200, None, None),
        ("anr", 6300, None, "bg anr: executing service"),
        ("native", 7400, "SIGABRT", None),
    ]
    assert {each.process for each in crashes} == {"org.demo.notes"}
    assert "at 2024-05-06 10:20:33.000 with no stack" in crashes[0].notes[0]


@every_layout
def test_harmless_exits_and_none(lines):
    assert read(exit_info(*HARMLESS, lines=lines)) == read(exit_info()) == []


def test_an_exit_and_its_report_in_a_bugreport_are_one_crash():
    log = logcat([*native_crash(), *java_crash(5200), *anr(6300)]) + HEALTHY * 4000

    assert summary(log + exit_info(*HARMLESS * 30, *HARMFUL)) == [
        ("native", 4100, 3),
        ("java", 5200, 3),
        ("anr", 6300, 0),
        ("native", 7400, 0),
    ]


def test_an_app_that_logs_its_last_exit_has_not_crashed():
    said = "ApplicationExitInfo(timestamp=5/6/24 pid=9 process=a.b reason=6 (ANR) status=0"

    assert read(logcat([Entry(70, 71, "I", "Notes", said)])) == []
    assert summary(said) == [("anr", 9, 0)]


def row(number, module, address, rest):
    return f"{number:<4}{module:<32}{address:<#20x}{rest}"


SENTRY = [
    "OS Version: Android 13 (DM1A)",
    "Report Version: 104",
    "",
    "Exception Type: Unknown (SIGBUS)",
    "Exception Codes: BUS_ADRALN at 0x7b01",
    "Crashed Thread: 4107",
    "",
    "Application Specific Information:",
    "BusError",
    "",
    "Thread 4100 name: main",
    row(0, "libc.so", 0x7A000010, "__epoll_pwait"),
    "",
    "Thread 4107 name: saver Crashed:",
    row(0, "libnotes.so", 0x7B000100, "[inlined] Store::get (store.h:4)"),
    row(1, "libnotes.so", 0x7B000100, "Store::save (store.cc:40)"),
    row(2, "split_config.arm64_v8a_and_more.apk", 0x7C000200, "<unknown> + 2080375296"),
    row(3, "libart.so", 0x7D000300, "0x7d000000 + 2097152768"),
    "",
    "Thread 4109",
    row(0, "libc.so", 0x7A000020, "syscall"),
    "",
    "Thread 4107 crashed with ARM Thread State (64-bit):",
    "    x0: 0x0000000000007b01   x1: 0x0000000000000002",
    "",
    "Binary Images:",
    "0x7d000000 - 0x7dffffff libart.so arm64  <0a1b> /apex/com.android.art/lib64/libart.so",
    "",
    "EOF",
]


def test_sentrys_report_has_the_crashed_threads_frames():
    [crash] = read(SENTRY)

    assert (crash.signal, crash.code, crash.fault_addr) == ("SIGBUS", "BUS_ADRALN", 0x7B01)
    assert (crash.tid, crash.thread, crash.registers) == (4107, "saver", {"x0": 0x7B01, "x1": 2})
    assert [(each.module, each.symbol, each.pc, each.line) for each in crash.frames] == [
        ("libnotes.so", "Store::save", None, 40),
        ("split_config.arm64_v8a_and_more.apk", None, None, None),
        ("libart.so", None, 0x300, None),
    ]
    assert [each.function for each in crash.frames[0].inlined] == ["Store::get"]


@pytest.mark.parametrize("start", [0, 3, 13])
def test_two_reports_that_lost_their_start(start):
    other = [line.replace("Store", "Shelf") for line in SENTRY]

    assert summary(SENTRY[start:] + other[start:]) == [("native", None, 3)] * 2


def test_sentrys_report_of_an_anr():
    assert summary([*SENTRY[:3], SENTRY[7], "Background ANR", *SENTRY[9:]]) == [("anr", None, 3)]


def test_sentrys_raw_native_stack():
    rows = ["  libart              0x7d000300   art::Add (nodes.cc:7)", "  libc  0x7a000020 start"]

    [crash] = read(["SIGSEGV: Segfault", *rows])

    assert signature(crash) == "SIGSEGV in art::Add < start"
    assert read(HEALTHY + "SIGSEGV: handler installed\n" + HEALTHY) == []


@pytest.mark.parametrize(
    ("heading", "kind"),
    [(java_stack()[0], "java"), ("io.sentry.android.core.ApplicationNotResponding: ANR", "anr")],
)
def test_sentrys_raw_java_stack_has_frames_with_no_file(heading, kind):
    stack = ["    at jdk.internal.misc.Unsafe.park", "    at android.os.Looper.loop(Looper.java:2)"]

    assert summary([heading, *stack]) == [(kind, None, 2)]


def event(**thrown):
    frames = [
        {"module": "android.os.Looper", "function": "loop", "lineno": -2},
        {"module": "org.demo.Store", "function": "open", "filename": "Store.kt", "lineno": 41},
    ]
    outermost = {"type": "Error", "module": "java.lang", "stacktrace": {"frames": frames}}
    values = [{"type": "IOException"}, {**outermost, **thrown}]
    content = {"event_id": "0a", "datetime": "2024-05-06T10:20:31.204Z", "level": "error"}
    return json.dumps({**content, "exception": {"values": values}})


def test_sentrys_json_of_each_kind():
    frame = {"package": "/a/libn.so", "instruction_addr": "0x7b40", "image_addr": "0x7b00"}
    signal = {"meta": {"signal": {"name": "SIGSEGV", "code_name": "SEGV_MAPERR"}}}

    [java] = read(event(mechanism={"handled": False}))
    [native] = read(event(mechanism=signal, stacktrace={"frames": [frame]}))

    assert signature(java) == "java.lang.Error in org.demo.Store.open < android.os.Looper.loop"
    assert (signature(native), native.frames[0].pc) == ("SIGSEGV in libn.so", 0x40)
    assert summary(event(type="ApplicationNotResponding")) == [("anr", None, 2)]
    assert read(event(mechanism={"handled": True})) == read(event()) == []


@pytest.mark.parametrize(
    "text", [event()[:-9], event(mechanism=3), '{"event_id": "0a", "message": "hello"}']
)
def test_other_json_of_sentrys_is_refused(text):
    with pytest.raises(UsageError, match="not a whole error event of Sentry"):
        read(text)
