"""Sound builds and set-ups that look odd."""

import pytest

from tests.support.frameworks import framework
from tests.support.project import ROOT

HOUSEKEEPER = """start() {
    Thread keeper = new Thread(() -> {
        while (true) {
            Guard.COPYING.hold();
            java.util.concurrent.locks.LockSupport.parkNanos(%d_000_000);
            Guard.COPYING.release();
            java.util.concurrent.locks.LockSupport.parkNanos(18_000_000);
        }
    });
    keeper.setDaemon(true);
    keeper.start();
}"""
SAYS_FATAL = """start() {
    android.util.Log.e("Mine", "Fatal signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x99");
}"""
NARROW = ["sweep", "--victim=static", "--stage=call"]
ALL = pytest.param(["check"], marks=pytest.mark.slow)


@pytest.mark.parametrize("words", [NARROW, ALL])
@pytest.mark.parametrize("start", [HOUSEKEEPER % 2, SAYS_FATAL], ids=["housekeeper", "says fatal"])
def test_an_odd_but_sound_build_passes(project, start, words):
    aar = framework("rooted", Backup={"start() {}": start})

    run = project.arthook(*words, aar, "--device=lab")

    assert (run.status, "on lab: passed" in run.output) == (0, True), run


@pytest.mark.parametrize("start", [HOUSEKEEPER % 20, SAYS_FATAL], ids=["housekeeper", "says fatal"])
def test_the_same_oddity_hides_no_window(project, start):
    aar = framework("repro", Backup={"start() {}": start})

    run = project.arthook("sweep", aar, "--device=lab", "--victim=static", "--stage=call", "--json")

    [finding] = run.json["results"][0]["findings"]
    assert (finding["method"], finding["crash"]["fault_addr"] == 0x99) == ("Backup.call", False)


@pytest.mark.parametrize(
    ("edit", "status", "said"),
    [
        (("", ""), 0, "patch-race on lab: passed"),
        (("Probe.insideOriginal();", ""), 2, "the original never reached its probe"),
        (
            ('return ("hello " + x)', 'return ("hi " + x)'),
            2,
            "the control run, with no hook, failed",
        ),
    ],
)
def test_a_victim_in_place_of_the_static_one(project, edit, status, said):
    victim = (ROOT / "examples/extending/TextVictim.java").read_text()
    project.write("TextVictim.java", victim.replace(*edit))
    project.write(
        "plugin.py",
        """
        from pathlib import Path
        from pytest_arthook import Victim

        def arthook_victims():
            return [Victim("static", Path("TextVictim.java"))]
        """,
    )
    scenarios = ("patch-race", "moving-gc" if "control" in said else "gc-starvation")

    words = ("--device=lab", "--plugin=plugin.py", *(f"--scenario={each}" for each in scenarios))
    run = project.arthook("check", "sample:rooted", *words)

    assert (run.status, said in run.output) == (status, True), run
