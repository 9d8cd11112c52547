"""Frames that were shortened or linked on their way, and those that cannot be read at all."""

import pytest

from pytest_arthook.crashes.diagnosis import DiagnosisRules
from pytest_arthook.crashes.files import PartlyRead
from pytest_arthook.crashes.stack import signature
from tests.crashes.samples import (
    HEALTHY,
    Entry,
    dump,
    java_crash,
    java_stack,
    logcat,
    native_crash,
    read,
    summary,
    zipped,
)

SIGNAL = "signal 11 (SIGSEGV), code 1 (SEGV_MAPERR)"
UNKNOWN_FORMS = {
    "lldb": ["frame #0: 0x0000007b11220100 libart.so`art::Add(int) + 24"],
    "frida": ["0x7b11220100 libart.so!_ZN3art3AddEi+0x18"],
    "sanitizer": ["#0 0x7b11220100  (/system/lib64/libart.so+0x365700)"],
    "breakpad": [" 0  libart.so + 0x365700"],
    "console": ["at libart.so.0x365700(Native Method)"],
    "another tracker": ["TASK-1 pc 0000000000001000  /system/lib64/libart.so (art::Add+4)"],
    "by hand": ["libart.so+0x365700"],
}


@pytest.mark.parametrize("form", ["raw", "threadtime"])
@pytest.mark.parametrize("joint", ["\n", " "])
@pytest.mark.parametrize(
    "link",
    [
        "#{n}",
        "acme/hooks#{n}",
        "acme#{n}",
        "\x1b[31macme/hooks#{n}\x1b[0m",
        "acme/moved#7{m}",
        "https://example.org/acme/hooks/pull/{n}",
        "[#0{n}](https://example.org/acme/hooks/issues/{n})",
        "#{n} <https://example.org/acme/hooks/issues/{n}>",
    ],
)
def test_frame_numbers_that_became_links(link, joint, form):
    text = linked = logcat(native_crash(), form)
    for number in (1, 2):
        linked = linked.replace(f"#0{number}", link.format(n=number, m=9 - number))

    [crash] = read(linked.replace("\n", joint))

    assert crash.frames == read(text)[0].frames


@pytest.mark.parametrize(
    ("printed", "module", "symbol", "offset", "pc"),
    [
        ("libn.so (f(int)+4) (BuildId: 0a)", "libn.so", "f(int)", 4, None),
        ("/a/base.apk!libn.so (offset 0x1000) (f+4)", "/a/base.apk!libn.so", "f", 4, None),
        ("libn.so  f(int) + 0x10", "libn.so", "f(int)", 16, None),
        ("libn.so +0x2a0", "libn.so", None, None, 0x2A0),
        ("0001a2b4  /a/libn.so (f+3)", "/a/libn.so", "f", 3, 0x1A2B4),
        ("[anon:pine codes]", "[anon:pine codes]", None, None, None),
        ("art::Add(int)+8", None, "art::Add(int)", 8, None),
    ],
)
def test_a_frame_with_no_pc_column(printed, module, symbol, offset, pc):
    [crash] = read([SIGNAL, f"#00 {printed}", "acme/hooks#1 libc.so start"])

    top, _ = crash.frames
    assert (top.module, top.symbol, top.offset, top.pc) == (module, symbol, offset, pc)


def test_such_frames_alone_are_a_crash_but_not_in_prose_or_a_healthy_line():
    frames = ["#0 art::Add(int) +8", "#1 libart.so art::Build()"]

    assert signature(read(frames)[0]) == "native crash in art::Add < art::Build"
    assert read(logcat([Entry(70, 71, "D", "Notes", text) for text in frames])) == []
    assert read(f"{HEALTHY}As in #12 libart.so is stripped.\n") == []


def test_crashlytics_table_of_frames():
    rows = ["0  libnotes.so   0x7b11220100 save + 12", "1  libart.so   0x7b11330100 (Missing)"]

    [crash] = read(["Crashed: Thread: SIGSEGV  0x0000000000000040", *rows, "Thread", *rows])

    assert signature(crash) == "SIGSEGV in save < libart.so"
    assert len(crash.frames) == 2


@pytest.mark.parametrize(
    ("top", "caller", "is_blamed"),
    [
        ("pc 00000000  <unknown>", "libsandhook.so", True),
        ("pc 0x0000000000000000 ", "libpine.so", True),
        ("pc 00000000  <unknown>", "libnotes.so", False),
        ("pc 7b112200  <unknown>", "libpine.so", False),
    ],
)
def test_a_null_call_with_no_signal_line(top, caller, is_blamed):
    [crash] = read([f"#00 {top}", f"#01 pc 00001000  /a/{caller}"])

    diagnosis = DiagnosisRules.load().diagnose(crash)
    assert (diagnosis and diagnosis.name) == ("unresolved-art-symbol" if is_blamed else None)


def partly_read(content):
    with pytest.raises(PartlyRead, match="has frames that could not be read") as raised:
        read(content)
    return [(crash.kind, len(crash.frames)) for crash in raised.value.crashes]


@pytest.mark.parametrize("form", UNKNOWN_FORMS)
@pytest.mark.parametrize("lines_before", [0, 1, 4000])
def test_native_frames_in_an_unknown_form_are_not_healthy(form, lines_before):
    assert partly_read(HEALTHY * lines_before + "\n".join(UNKNOWN_FORMS[form])) == []


@pytest.mark.parametrize(
    "lines",
    [
        ["Crash time: 10:20:31.204", *java_stack()],
        [HEALTHY, "```", *java_stack()[1:], "```"],
        ["10:20:31.204", "org.demo.Store.open(Store.kt:41)"],
        ["10:20:31.204", "open in Store.kt [Line 41] (In app)"],
        ['{"at": "10:20:31.204", "frames": [{}]}'],
        ["10:20:31.204", *(f"note | {line}" for line in dump()[-3:])],
        [HEALTHY * 4000, logcat([Entry(70, 71, "E", "CRASH", text) for text in dump()[-3:]])],
    ],
    ids=["own heading", "fenced", "no at", "Markdown", "JSON", "own prefix", "reporter's tag"],
)
def test_nor_are_frames_that_belong_to_nothing(lines):
    assert partly_read(lines) == []


def test_a_crash_is_still_given_with_what_was_read_of_it():
    odd = UNKNOWN_FORMS["frida"]
    java = [each.text for each in java_crash()][:4]

    assert partly_read([SIGNAL, *odd]) == [("native", 0)]
    assert partly_read([SIGNAL, "backtrace:", "#00 somewhere in ART"]) == [("native", 0)]
    assert partly_read([*dump()[:-1], *odd]) == [("native", 2)]
    assert partly_read([*java, "at a b.c(D.java)", "at a.b.c(D.java)"]) == [("java", 1)]
    assert partly_read(["```", *dump(), "```", "And:", "```", *odd, "```"]) == [("native", 3)]


def test_other_stacks_in_a_crashes_report_are_no_cause_for_doubt():
    lines = dump()
    lines[9:9] = ["Abort message: 'tag-mismatch", *UNKNOWN_FORMS["sanitizer"], "'"]

    assert summary([*lines, "stack:", "#00  bed01000  b6f00001  /lib/libc.so"]) == [
        ("native", 4100, 3)
    ]


def test_a_zip_says_which_file_it_could_not_read():
    members = {"log.txt": HEALTHY, "crash.txt": UNKNOWN_FORMS["frida"][0]}

    with pytest.raises(PartlyRead, match=r"crash\.txt in the file has frames"):
        read(zipped(members))
    assert summary(zipped({**members, "tombstone_00": "\n".join(dump())})) == [("native", 4100, 3)]


@pytest.mark.parametrize(
    "line",
    [
        logcat([Entry(70, 71, "D", "CrashReport", "try #1 to load at /a/libBugly.so")]),
        logcat([Entry(70, 71, "I", "shadowhook", "hooked 0x7b11220100 in libart.so+0x100")]),
        logcat([Entry(70, 71, "E", "CallStack", dump()[-1])]),
        "7b11220000-7b11230000 r-xp 00000000 fd:00 12  /system/lib64/libc.so",
        "    #0: ActivityRecord{0a1b u0 org.demo.notes/.Editor}",
        "  1024   12    0    4 /system/lib64/libc.so",
    ],
)
def test_a_healthy_line_that_names_a_library(line):
    assert read(HEALTHY + line) == []
