from pytest_arthook.crashes.diagnosis import Diagnosis
from pytest_arthook.crashes.model import Crash, Frame
from pytest_arthook.reports.summary import buckets
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.judge import judge
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.record import Record, Subject
from pytest_arthook.results.result import Result
from tests.support.made_up import path_of, swept

ART = Frame("/apex/com.android.art/lib64/libart.so", symbol="art::InvokeMethod")
STACK = """java.lang.IllegalStateException
\tat a.b.Outer.wrap(Outer.java:1)
Caused by: java.lang.NullPointerException
\tat java.util.Objects.hash(Objects.java:2)
\tat arthook.Subject.call(Subject.java:3)
\tat a.b.Pine.handleCall(Pine.java:4)
"""


def title(ending):
    return Finding(ending, "a case", "the case").title


def test_a_window_is_titled_by_its_site():
    [finding] = swept(path_of(".A")).findings

    assert finding.explain().splitlines()[:2] == [
        "Backup.call (B.java:1): a GC here gives a crash",
        "crashed: A",
    ]


def test_a_crash_by_the_first_frame_in_the_builds_library():
    ours = Frame("/data/local/tmp/arthook/1/libarthook-trap.so", symbol="touch")
    theirs = Frame("/data/local/tmp/arthook/1/libx.so", symbol="hook", file="src/x.c", line=7)

    crash = Crash("native", frames=(ART, ours, theirs))

    assert title(Ending(Outcome.CRASHED, crash=crash)) == "hook (x.c:7): a crash from the case"


def test_an_exception_by_the_builds_first_frame_under_its_root_cause():
    ending = Ending(Outcome.THREW, java_stack=STACK)

    assert title(ending) == "Pine.handleCall (Pine.java:4): an exception from the case"


def test_with_no_frame_of_the_build_by_its_provocation():
    crash = Crash("native", frames=(ART,))

    assert title(Ending(Outcome.CRASHED, crash=crash)) == "a crash from the case"


def test_two_causes_with_one_signature_are_two_findings_on_the_page():
    causes = [Diagnosis(name, "", "", "low") for name in ("a", "b", "b")]
    endings = [Ending(Outcome.CRASHED, crash=Crash("native"), diagnosis=each) for each in causes]
    result = Result("s", [Finding(each, "a case", "the case") for each in endings])
    records = [Record(Subject("t", "lab"), result, judge(result))]

    assert [each.count for each in buckets(records, by_cause=True)] == [2, 1]
    assert [each.count for each in buckets(records)] == [3]
