"""xdist across devices, and leases between runs."""

import signal
from collections import Counter
from xml.etree import ElementTree

import pytest

from tests.peer.profiles import PROFILES
from tests.support.frameworks import framework
from tests.support.project import SHORT_STRESS_TEST, wait_until

# mkdir fails if another test is on the device.
EXCLUSIVE_TESTS = """
    import os, time, pytest

    @pytest.mark.parametrize("number", range(4))
    def test_alone(device, number):
        if number == 1 and device.serial == os.getenv("DIE_ON"):
            os._exit(1)
        device.shell("mkdir /data/busy")
        time.sleep(0.1)
        device.shell("rmdir /data/busy")
"""
HOLDING_TEST = """
    import pathlib, time

    def test_holds(device):
        with open("visits", "a") as visits:
            visits.write("x")
        while not pathlib.Path("go").exists():
            time.sleep(0.02)
"""


@pytest.fixture
def three(peer):
    return [peer.attach(PROFILES[33], f"T{number}") for number in range(3)]


@pytest.mark.slow
def test_two_labs_under_n_auto(project):
    project.write("test_it.py", SHORT_STRESS_TEST)
    builds = ("--build=sample:repro", "--build=sample:fixed")
    reports = ("--junitxml=all.xml", "--arthook-junit=each.xml")

    run = project.pytest("--device=lab", "--device=lab", "-n", "auto", *builds, *reports)

    assert "2 workers" in run.stdout
    assert "2 x SIGSEGV in art::InvokeMethod" in run.stdout
    for name, suites in (("all.xml", ["pytest"]), ("each.xml", ["lab", "lab-2"])):
        report = ElementTree.parse(project.path / name)
        assert [each.get("name") for each in report.iter("testsuite")] == suites
        assert len(list(report.iter("testcase"))) == 4
        assert ["#00 pc" in each.text for each in report.iter("failure")] == [True, True]
        assert (project.path / name).read_text().count("[[ATTACHMENT|") == 4


@pytest.mark.usefixtures("three")
@pytest.mark.parametrize("words", ["-n 0", "-n 2", "-n auto", "-n 5 --dist worksteal"])
def test_any_n_gives_the_same_results(project, words):
    project.write("test_it.py", EXCLUSIVE_TESTS)

    run = project.pytest("--device=all", *words.split())

    seen = Counter((each["serial"], each["outcome"]) for each in run.results.values())
    assert seen == {(f"T{number}", "passed"): 4 for number in range(3)}, run


@pytest.mark.usefixtures("three")
def test_n_auto_with_no_device_named(project):
    project.write("test_it.py", EXCLUSIVE_TESTS)

    assert "12 passed" in project.pytest("-n", "auto").stdout


@pytest.mark.usefixtures("three")
def test_sharing_runs_each_test_once(project):
    project.write("test_it.py", EXCLUSIVE_TESTS)

    run = project.pytest("--device=all", "-n", "auto", "--arthook-share")

    assert list(run.outcomes.values()) == ["passed"] * 4
    assert len({each["serial"] for each in run.results.values()}) > 1


@pytest.mark.usefixtures("three")
def test_a_command_shares_its_scenarios(project):
    words = ("--device=all", "--scenario=shapes", "--scenario=throws", "--share", "--json")

    results = project.arthook("check", framework("rooted"), *words).json["scenarios"]

    assert [(each["name"], each["outcome"]) for each in results] == [
        ("shapes", "passed"),
        ("throws", "passed"),
    ]
    assert results[0]["notes"][-1].count(",") == 2


@pytest.mark.usefixtures("three")
def test_a_worker_that_dies_fails_its_test_and_frees_its_device(project):
    project.write("test_it.py", EXCLUSIVE_TESTS)
    project.env["DIE_ON"] = "T1"

    run = project.pytest("--device=all", "-n", "auto")

    assert Counter(run.outcomes.values()) == {"passed": 11, "error": 1}, run
    assert run.status == 1


@pytest.mark.parametrize("holder_is_killed", [False, True])
def test_two_runs_never_share_a_device(project, peer, holder_is_killed):
    peer.attach(PROFILES[33], "T")
    project.write("test_it.py", HOLDING_TEST)
    first = project.start_pytest("--device=T")
    wait_until((project.path / "visits").exists)

    second = project.start_pytest("--device=T", "-n", "auto")
    wait_until(lambda: f"held by pid {first.process.pid}" in second.output)

    assert (project.path / "visits").read_text() == "x"
    assert f"pid {first.process.pid}" in project.arthook("devices").stdout
    assert "still held" in project.pytest("--device=T", "--arthook-lease-wait=0").output
    assert "still held" in project.arthook("doctor", "--lease-wait=0").output
    if holder_is_killed:
        first.process.kill()
    project.write("go", "")
    assert first.wait().status == (-signal.SIGKILL if holder_is_killed else 0)
    assert second.wait().status == 0
