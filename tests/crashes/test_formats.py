"""The same crashes, under every prefix that logcat and other tools give a line."""

from itertools import chain

import pytest

from tests.crashes.samples import (
    FORMATS,
    HEALTHY,
    MODULE,
    Entry,
    anr,
    java_crash,
    java_stack,
    logcat,
    native_crash,
    read,
)

every_format = pytest.mark.parametrize("form", FORMATS)
WITH_PID = [form for form, layout in FORMATS.items() if "{pid" in layout]


def shuffled_together(*reports):
    return list(chain.from_iterable(zip(*reports, strict=True)))


def ticking(entries):
    return [
        entry._replace(time=f"10:20:{10 + number}.{100 + number}")
        for number, entry in enumerate(entries)
    ]


@every_format
def test_native_crash(form):
    [crash] = read(logcat(ticking(native_crash()), form))

    assert (crash.kind, crash.pid, crash.tid, crash.thread) == ("native", 4100, 4107, "saver")
    assert (crash.signal, crash.code, crash.fault_addr) == ("SIGSEGV", "SEGV_MAPERR", 0x18)
    assert [frame.symbol for frame in crash.frames] == [
        "save_note",
        "flush(int, char const*)",
        "start",
    ]
    assert (crash.frames[0].module, crash.frames[0].build_id) == (MODULE, "0a1b2c3d")
    assert crash.registers["x1"] == 0x7B11223344


@every_format
def test_java_crash(form):
    [crash] = read(logcat(ticking(java_crash()), form))

    assert (crash.kind, crash.pid, crash.thread) == ("java", 4100, "saver")
    assert crash.tid == (4107 if "{tid" in FORMATS[form] else None)
    assert (crash.exception, crash.cause) == ("java.lang.IllegalStateException", "no notebook")
    assert [frame.line for frame in crash.frames] == [41, None, 1012]


@every_format
def test_anr(form):
    [crash] = read(logcat(ticking(anr()), form))

    assert (crash.kind, crash.pid, crash.process) == ("anr", 4100, "org.demo.notes")
    assert crash.cause.startswith("Input dispatching timed out")


@every_format
def test_one_of_each_kind_in_order(form):
    crashes = read(logcat([*anr(3000), *native_crash(4000), *java_crash(5000)], form))

    assert [(crash.kind, crash.pid, len(crash.frames)) for crash in crashes] == [
        ("anr", 3000, 0),
        ("native", 4000, 3),
        ("java", 5000, 3),
    ]


@pytest.mark.parametrize("form", WITH_PID)
@pytest.mark.parametrize("report", [native_crash, java_crash])
def test_two_crashes_and_noise_interleaved(report, form):
    noise = [Entry(700, 731, "D", "Weather", "refreshed")] * len(report())

    crashes = read(logcat(shuffled_together(report(4100), noise, report(5200)), form))

    assert [(crash.pid, len(crash.frames)) for crash in crashes] == [(4100, 3), (5200, 3)]


@pytest.mark.parametrize("form", WITH_PID)
@pytest.mark.parametrize("line_by_line", [True, False])
def test_a_vendors_echo_is_the_same_crash(form, line_by_line):
    first = native_crash()[1:]
    echo = [entry._replace(pid=611, tid=611, level="I", tag="AEE_AED") for entry in first]

    [crash] = read(logcat(shuffled_together(first, echo) if line_by_line else first + echo, form))

    assert (crash.pid, len(crash.frames)) == (4100, 3)


@pytest.mark.parametrize("report", [native_crash, java_crash])
def test_every_line_printed_twice(report):
    [crash] = read(logcat(shuffled_together(report(), report())))

    assert (crash.pid, len(crash.frames)) == (4100, 3)


@pytest.mark.parametrize("tag", ["CrashReport", "xcrash_dumper", "CRASH", "google-breakpad"])
def test_a_reporters_tag(tag):
    [crash] = read(logcat(native_crash(tag=tag, level="E")[1:]))

    assert (crash.pid, crash.signal, len(crash.frames)) == (4100, "SIGSEGV", 3)


@pytest.mark.parametrize("form", [form for form in FORMATS if form != "raw"])
def test_a_caught_exception_is_no_crash(form):
    assert read(logcat([Entry(70, 71, "W", "System.err", t) for t in java_stack()], form)) == []


@pytest.mark.parametrize("report", [native_crash, java_crash])
@pytest.mark.parametrize("form", ["threadtime", "brief", "studio-new"])
@pytest.mark.parametrize("lines_before", [0, 5000])
def test_cut_at_the_start(report, form, lines_before):
    entries = report()
    top = next(at for at, entry in enumerate(entries) if entry.text.strip()[:3] in ("#00", "at "))

    for cut in range(top + 1):
        crashes = read(HEALTHY * lines_before + logcat(entries[cut:], form))
        assert [len(crash.frames) for crash in crashes] == [3], entries[cut]


@pytest.mark.parametrize("report", [native_crash, java_crash, anr])
def test_cut_in_the_first_line(report):
    text, [whole] = logcat(report()), read(logcat(report()))

    for cut in range(text.index(report()[0].text) + 1):
        [crash] = read(text[cut:])
        assert (crash.pid, crash.frames) == (4100, whole.frames), text[cut:]


@pytest.mark.parametrize("report", [native_crash, java_crash, anr])
def test_cut_at_any_character_of_the_end(report):
    text = logcat(report())

    for cut in range(text.index("\n"), len(text), 3):
        assert len(read(text[:cut])) == 1, text[:cut]


@pytest.mark.parametrize("report", [native_crash, java_crash, anr])
def test_lines_far_apart_in_a_busy_log(report):
    [crash] = read(HEALTHY * 4000 + (HEALTHY * 30).join(logcat([each]) for each in report()))

    assert crash == read(logcat(report()))[0]


def test_a_pid_used_again_is_another_crash():
    later = [entry._replace(time="11:45:00.000") for entry in java_crash()]

    assert len(read(logcat(java_crash() + later))) == 2
