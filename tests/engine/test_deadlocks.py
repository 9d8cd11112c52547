"""A hang under a rival is told from the threads' states, where those settle it."""

from tests.support.frameworks import framework
from tests.support.seeded import FIELDS, RETURN

WORDS = ("--device=lab", "--victim=static", "--rival=unhook", "--site=call:-2:1@original", "--json")
DISABLE = "Art.redirect(handle, false);"


def crossed_locks(takes_the_second):
    """A call holds one lock and then wants another, and an unhook takes them the other way."""
    lock = "final Lock {} = new ReentrantLock();"
    edits = {
        "import java.lang.reflect.Proxy;": "import java.lang.reflect.Proxy;"
        "import java.util.concurrent.locks.*;",
        FIELDS: FIELDS + lock.format("first") + lock.format("second"),
        RETURN: f"""first.lock();
            try {{ {RETURN} }}
            finally {{ if ({takes_the_second}) second.unlock(); first.unlock(); }}""",
        DISABLE: f"second.lock(); first.lock(); {DISABLE} first.unlock(); second.unlock();",
        "void enable(": "boolean locksSecond() { second.lock(); return true; } void enable(",
    }
    return framework("rooted", Hooked=edits)


def test_two_threads_that_wait_for_each_other(project):
    run = project.arthook("sweep", crossed_locks("locksSecond()"), *WORDS, "--stall=600")

    [finding] = run.json["results"][0]["findings"]
    assert finding["summary"] == "hung: a deadlock: every thread waits, with no time limit"
    assert "Hooked.locksSecond" in finding["text"]
    assert "Hooked.disable" in finding["text"]


def test_one_of_them_that_gives_up_in_time_is_no_hang(project):
    gives_up = "second.tryLock(3, java.util.concurrent.TimeUnit.SECONDS)"

    run = project.arthook("sweep", crossed_locks(gives_up), *WORDS)

    assert run.status == 0, run
