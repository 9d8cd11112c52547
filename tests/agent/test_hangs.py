"""A hang shows the thread that is stuck, and not the idle one that waits for it."""

import pytest

from pytest_arthook.builds.host_apk import RUNNER
from pytest_arthook.devices.threads import likeliest_stuck_in
from tests.peer.profiles import PROFILES
from tests.support.frameworks import framework

ENTERS = "  const jlong words[] = {WORDS()};\n"
STUCK = """
  static _Atomic int calls;
  int gettid(void), getpid(void);
  char scope;
  if (gettid() != getpid() && ++calls == 50) { %s for (volatile int i = 1; i;) {} }
"""
SUSPEND_ALL = """((void (*)(void*, const char*, int))
    art_symbol("_ZN3art16ScopedSuspendAllC1EPKcb"))(&scope, "test", 0);"""


@pytest.mark.parametrize(
    "how",
    [
        "(void)scope;",
        pytest.param(SUSPEND_ALL, marks=pytest.mark.slow),
    ],
    ids=["one thread", "the whole VM"],
)
@pytest.mark.lab
def test_a_caller_that_is_stuck_in_native_code(project, how):
    aar = framework("rooted", bridge={ENTERS: ENTERS + STUCK % how})

    run = project.arthook(
        "check", aar, "--device=lab", "--scenario=deadlock", "--stall=3", "--json"
    )

    assert run.status == 1, run
    [finding] = run.json["scenarios"][0]["findings"]
    assert (finding["outcome"], finding["signature"]) == ("hung", "hung")
    assert finding["crash"]["thread"].startswith("arthook-caller")
    assert "libsample.so" in finding["text"]
    assert "this is no crash" in finding["text"]
    if how != SUSPEND_ALL:
        first = finding["text"].partition('\n"')[2]
        assert first.startswith("arthook-caller")
        assert first.split("\n")[1].endswith("(Native Method)")


@pytest.mark.parametrize(
    "how",
    ["(void)scope;", pytest.param(SUSPEND_ALL, marks=pytest.mark.slow)],
    ids=["one thread", "the whole VM"],
)
@pytest.mark.lab
def test_an_agent_that_is_stuck_on_an_apps_instrumentation_thread(project, peer, how):
    peer.attach(PROFILES[33], "1A2B")
    sleeps = f"char scope; int pause(void); {how} for (;;) pause();"
    aar = framework("rooted", bridge={ENTERS: ENTERS + sleeps})

    run = project.arthook(
        "check", aar, "--mode=debuggable-app", "--scenario=stack-traces", "--stall=3", "--json"
    )

    [finding] = run.json["scenarios"][0]["findings"]
    assert (finding["outcome"], finding["crash"]["thread"]) == ("hung", "ook.host.Runner"), run
    assert "libsample.so" in finding["text"]


STARTS = "        Backup.start();\n"
EXPECTS_QUIET = """
        try {
            java.nio.file.Path status = null;
            for (java.io.File task : new java.io.File("/proc/self/task").listFiles()) {
                java.nio.file.Path each = task.toPath().resolve("status");
                if (switches(each).contains("arthook-watchdo")) status = each;
            }
            Thread.sleep(200);
            String before = switches(status);
            for (int looks = 0; looks < 12; looks++) {
                Thread.sleep(100);
                if (!switches(status).equals(before)) throw new Error("the watchdog woke");
            }
        } catch (Exception failure) {
            throw new Error(failure);
        }
    }

    static String switches(java.nio.file.Path status) throws Exception {
        String text = new String(java.nio.file.Files.readAllBytes(status));
        return text.substring(0, 30) + text.substring(text.indexOf("voluntary"));
"""


@pytest.mark.parametrize(("stall", "wakes"), [(20, False), (2, True)])
@pytest.mark.lab
def test_the_watchdog_sleeps_through_a_start_unless_that_is_slow(project, stall, wakes):
    aar = framework("rooted", Hooks={STARTS: STARTS + EXPECTS_QUIET})

    run = project.arthook("check", aar, "--device=lab", "--scenario=throws", f"--stall={stall}")

    assert (run.status, "the watchdog woke" in run.stdout) == (wakes, wakes), run


@pytest.mark.lab
def test_a_start_that_never_ends_is_hung(project):
    aar = framework("rooted", Hooks={STARTS: "while (HOOKED.isEmpty()) Thread.yield();"})

    run = project.arthook("check", aar, "--device=lab", "--scenario=throws", "--stall=2", "--json")

    assert run.json["scenarios"][0]["findings"][0]["outcome"] == "hung", run
    assert "no progress for 2.0 s" in run.stdout


def stat(tid, name, state, ticks):
    return f"{tid} ({name}) {state} 1 2 3 0 -1 64 9 0 0 0 {ticks} 1 0 0 20 0 9 0\n"


def test_the_thread_to_ask_is_one_that_spins_or_else_the_busiest_caller():
    idle = stat(10, "main", "S", 90) + stat(11, "HeapTaskDaemon", "S", 500)
    idle += stat(12, "arthook-watchdo", "S", 70)
    callers = stat(13, "arthook-caller-", "S", 30) + stat(14, "arthook-caller-", "S", 3)

    assert likeliest_stuck_in(idle, 10) == 10
    assert likeliest_stuck_in(idle + callers, 10) == 13
    assert likeliest_stuck_in(idle + callers + stat(15, "a (b) c", "R", 1), 10) == 15
    assert likeliest_stuck_in("cat: Permission denied", 10) == 10


def test_in_an_app_the_agents_thread_comes_before_the_main_one():
    app = stat(10, "thook.host.a1b2", "S", 90) + stat(11, RUNNER[-15:], "S", 5)
    app += stat(12, "binder:10_1", "S", 200)

    assert likeliest_stuck_in(app, 10) == 11
    assert likeliest_stuck_in(app + stat(13, "arthook-caller-", "S", 1), 10) == 13
