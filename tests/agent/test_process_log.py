"""The host's memory does not grow with a build's log, and nothing in it goes unheard."""

import tracemalloc

from pytest_arthook.agent.process_log import ProcessLog
from pytest_arthook.crashes.diagnosis import DiagnosisRules
from pytest_arthook.devices.logcat import LogLine

RULES = DiagnosisRules.load()


def log(count):
    for number in range(count):
        text = "DisableMovingGC not found" if number == count // 2 else f"call {number}"
        yield LogLine("", 1, 1, "W", "Mine", text, "")


def peak_bytes(count):
    tracemalloc.start()
    try:
        ProcessLog(log(count), RULES)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_ten_times_the_log_takes_no_more_memory():
    assert peak_bytes(40_000) < 1.2 * peak_bytes(4000)


def test_both_ends_are_kept_and_a_known_line_between_them_is_found():
    said = ProcessLog(log(5000), RULES)

    assert (said.messages[0], said.messages[-1]) == ("call 0", "call 4999")
    assert [each.name for each in said.findings] == ["guard-symbols-missing"]
    assert said.warnings[0] == "Mine: call 0"
