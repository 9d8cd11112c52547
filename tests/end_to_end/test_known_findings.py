"""The gate of known findings, through the marker and the commands."""

import json

import pytest

from tests.support.frameworks import framework
from tests.support.project import EMPTY_STRESS_TEST, ROOT
from tests.support.seeded import INVOKE

LAB = "--device=lab"
AFTER = "Object result = method.invoke(receiver, arguments); %s return result;"
# After the call: a GC that clears the weak reference makes it throw.
SECOND_WINDOW = """
    java.lang.ref.WeakReference<Object> weak = new java.lang.ref.WeakReference<>(new Object());
    if (weak.get() == null) throw new IllegalStateException();"""
ONLY_UNDER_THE_HAMMER = """if (Thread.currentThread().getName().contains("caller")) {
    throw new IllegalStateException();
}"""


@pytest.fixture
def known(project):
    """The repro's window in a call of the static victim, as `--update-known` writes it."""
    stored = json.loads((ROOT / "tests/released/data/known-findings-2.json").read_text())
    [entry] = [x for x in stored["findings"] if x.get("window", {}).get("victim") == "static"]
    project.write("test_it.py", EMPTY_STRESS_TEST.replace("stress", "stress(calls=10)"))
    return project.write("known.json", json.dumps({**stored, "findings": [entry]}))


@pytest.mark.usefixtures("known")
@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        ("", 0, "1 xfailed"),
        (
            SECOND_WINDOW,
            1,
            "new finding: moving-gc: threw java.lang.IllegalStateException at Backup",
        ),
        (
            ONLY_UNDER_THE_HAMMER,
            1,
            "new finding: moving-gc: threw java.lang.IllegalStateException at ham",
        ),
    ],
    ids=["nothing", "a window", "a fault under the hammer"],
)
def test_the_marker_looks_past_a_known_window(project, code, status, said):
    aar = framework("repro", Backup={INVOKE: AFTER % code})

    run = project.pytest(LAB, f"--build={aar}", "--arthook-known=known.json")

    assert (run.status, said in run.stdout) == (status, True), run


def test_an_entry_for_one_victim_hides_no_window_of_another(project, known):
    run = project.arthook(
        "sweep", "sample:repro", LAB, "--victim=instance", "--stage=call", f"--known={known}"
    )

    assert (run.status, "at Backup.call (instance victim, call)" in run.stdout) == (1, True), run
    assert "vanished" not in run.stdout


@pytest.mark.parametrize("through", ["check", "sweep", "pytest"])
def test_a_misspelt_scenario_is_refused(project, through):
    entry = {"scenario": "moving_gc", "signature": "hung", "method": "m"}
    project.write("known.json", json.dumps({"version": 1, "findings": [entry]}))
    project.write("test_it.py", EMPTY_STRESS_TEST)
    words = (LAB, "--arthook-known=known.json")

    if through == "pytest":
        run = project.pytest("--build=sample:rooted", *words)
    else:
        run = project.arthook(through, "sample:rooted", *words)

    assert run.refused("'moving_gc', which does not exist; is it 'moving-gc'?"), run
