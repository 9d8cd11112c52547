"""The sound sample passes every rival, on every lab and on a busy host."""

import sys

import pytest

from tests.lab.programs import labs
from tests.support.field import field_aar
from tests.support.frameworks import framework
from tests.support.seeded import CURRENT

WHOLE = [
    *labs("lab:art14"),
    *(pytest.param(x, marks=pytest.mark.slow) for x in ("lab", "lab:arm64")),
]
WHOLE += [
    pytest.param(name, marks=[pytest.mark.slow, pytest.mark.art14])
    for name in ("lab:art14-cc", "lab:art14-arm64")
]
WAITS = {
    "a monitor": "synchronized (this) { Thread.yield(); }",
    "a spin lock": "while (!LOCK.compareAndSet(false, true)) {} Thread.yield(); LOCK.set(false);",
    "no lock, only a sleep": "Thread.sleep(1);",
}
LOCK = "static final java.util.concurrent.atomic.AtomicBoolean LOCK = new {0}();"


def sweep(project, build, *words):
    run = project.arthook("sweep", build, "--json", *words)
    assert run.status == 0, [each["text"] for each in run.json["results"]]
    return [each["evidence"] for each in run.json["results"]]


@pytest.mark.parametrize("lab", WHOLE)
def test_every_rival(project, lab):
    gc, others = sweep(project, "sample:rooted", f"--device={lab}", "--rival=all")

    assert min(gc["probes_moved"], others["probes_survived"], others["probes_blocked"]) > 100


@pytest.mark.parametrize("wait", WAITS)
def test_a_rival_is_blocked_by_a_lock_and_by_nothing_else(project, wait):
    field = LOCK.format("java.util.concurrent.atomic.AtomicBoolean")
    edits = {
        CURRENT: WAITS[wait] + CURRENT,
        "private final long handle;": f"{field} final long handle;",
    }
    aar = framework("rooted", Hooked=edits)
    words = ("--device=lab", "--victim=static", "--stage=call", "--rival=call", "--skip=libsample")

    [evidence] = sweep(project, aar, *words)

    assert ("probes_blocked" in evidence) == wait.startswith("a ")


@pytest.mark.parametrize(("adapter", "is_spared"), [("lsplant", True), ("sample", False)])
def test_a_framework_is_spared_the_races_that_it_does_not_promise_to_win(
    project, adapter, is_spared
):
    words = ("--device=lab", "--victim=static", "--rival=unhook,hook", "--skip=libsample")

    run = project.arthook("sweep", f"{field_aar()}[adapter={adapter}]", *words)

    assert ("does not promise UNHOOKS_DURING_A_CALL" in run.stdout) == is_spared, run
    assert ("does not promise HOOKS_ATOMICALLY" in run.stdout) == is_spared


@pytest.mark.slow
@pytest.mark.parametrize("run", range(100))
def test_with_both_cores_busy(project, run):
    for _ in range(2):
        busy = project.start(sys.executable, "-c", "while True: pass")
        project.at_the_end.callback(lambda busy=busy: (busy.process.kill(), busy.wait()))

    gc, others = sweep(project, "sample:rooted", "--device=lab", "--rival=all", "--victim=instance")

    assert min(gc["probes_moved"], others["probes_survived"]) > 100
