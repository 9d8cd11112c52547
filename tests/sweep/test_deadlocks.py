"""A hang under a rival is told from the threads' states, where those settle it."""

from tests.support.seeded import crossed_locks

WORDS = ("--device=lab", "--victim=static", "--rival=unhook", "--site=call:-2:1@original", "--json")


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
