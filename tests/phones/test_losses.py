"""Things that go away in the middle of a run: never a pass, a crash, a hang or a process left."""

import json
import os
import signal
from pathlib import Path

import pytest

from tests.peer.profiles import PROFILES
from tests.support.frameworks import framework
from tests.support.processes import hammering, process_of
from tests.support.project import EMPTY_STRESS_TEST, wait_until

ENDLESS_TEST = """
    import pytest

    def test_first(device): pass

    @pytest.mark.moving_gc_stress(calls=2_000_000_000, probes=False)
    def test_endless(): pass
"""
LONG_TEST = EMPTY_STRESS_TEST.replace("stress", "stress(calls=100_000)")


@pytest.mark.parametrize("victim", ["/usr/bin/adbd", "server nodaemon"])
def test_a_loss_is_retried(project, victim):
    project.write("test_it.py", LONG_TEST)
    run = project.start_pytest("--device=lab", "--build=sample:rooted")
    hammering(run)

    os.kill(process_of(run, victim), signal.SIGKILL)

    [result] = run.wait().results.values()
    assert result["outcome"] == "passed", result["text"]
    assert result["evidence"]["retries"] == 1
    assert result["evidence"]["checksum"] == sum((x * 31) ^ (x >> 3) for x in range(100_000))


def test_a_device_that_keeps_going_away_is_an_error(project):
    project.write("test_it.py", ENDLESS_TEST)
    run = project.start_pytest("--device=lab", "--build=sample:rooted", "--junitxml=report.xml")

    agents = []
    for _ in range(3):
        agents.append(hammering(run, other_than=agents))
        os.kill(process_of(run, "/usr/bin/adbd"), signal.SIGKILL)

    ended = run.wait()
    assert list(ended.outcomes.values()) == ["passed", "device-lost"]
    assert "1 passed, 1 error" in ended.stdout
    assert 'errors="1" failures="0"' in (project.path / "report.xml").read_text()


def test_an_unplugged_phone_does_not_stop_the_others(project, peer):
    lost, _ = (peer.attach(PROFILES[33], serial) for serial in "AB")
    project.write("test_it.py", LONG_TEST + "\n    def test_next(device): pass")
    words = (f"--build=b={framework('rooted')}", "--arthook-reconnect=1", "-n", "auto")
    run = project.start_pytest("--device=all", *words)
    wait_until(lambda: "HammerPhase" in lost.history())

    peer.unplug(lost)

    assert run.wait().outcomes == {
        "test_hook[tablet13-A-b]": "device-lost",
        "test_next[tablet13-A]": "device-lost",
        "test_hook[tablet13-B-b]": "passed",
        "test_next[tablet13-B]": "passed",
    }


def test_a_retry_never_erases_a_crash(project, peer):
    phone = peer.attach(PROFILES[33], "A")
    phone.dump_delay_s = 5
    project.write("test_it.py", EMPTY_STRESS_TEST)
    run = project.start_pytest(f"--build={framework('repro')}", "--arthook-reconnect=1")
    wait_until(lambda: phone.lab.shell("ls /data/tombstones").stdout)
    wait_until(lambda: not phone.lab.shell("pgrep -f '[a]rthook.Agent'", check=False).stdout)

    peer.unplug(phone)

    assert list(run.wait().outcomes.values()) == ["crashed"]


def test_an_agent_that_is_killed_from_outside_is_no_pass(project):
    project.write("test_it.py", ENDLESS_TEST)
    run = project.start_pytest("--device=lab", "--build=sample:rooted")

    os.kill(hammering(run), signal.SIGKILL)

    assert list(run.wait().outcomes.values()) == ["passed", "inconclusive"]


def test_a_killed_worker_takes_its_lab_along(project):
    project.write("test_it.py", ENDLESS_TEST + "\n    def test_last(device): pass")
    run = project.start_pytest("--device=lab", "--build=sample:rooted", "-n", "1")
    agent = hammering(run)

    os.kill(process_of(run, "python", "exec(eval"), signal.SIGKILL)

    assert list(run.wait().outcomes.values()) == ["passed", "error", "passed"]
    assert not Path(f"/proc/{agent}").exists()


@pytest.mark.parametrize("workers", ["0", "1"])
def test_ctrl_c_leaves_nothing_on_the_phone_and_writes_the_reports(project, peer, workers):
    phone = peer.attach(PROFILES[23], "A")
    project.write("test_it.py", ENDLESS_TEST)
    words = ("--device=A", f"--build={framework('rooted')}", "--junitxml=report.xml")
    run = project.start_pytest(*words, "-n", workers)
    wait_until(lambda: "HammerPhase" in phone.history())

    run.press_ctrl_c()

    ended = run.wait()
    assert (ended.status, list(ended.outcomes.values())) == (2, ["passed", "error"])
    assert "test_first" in (project.path / "report.xml").read_text()
    left = "pgrep -f '[a]rthook.Agent|[l]ogcat'"
    assert wait_until(lambda: not phone.lab.shell(left, check=False).stdout, timeout_s=10)


@pytest.mark.parametrize("command", ["hammer --calls=2000000000", "check"])
def test_ctrl_c_in_a_command_is_no_answer(project, command):
    run = project.start_arthook(*command.split(), "sample:rooted", "--device=lab")
    process_of(run, "arthook.Agent")

    run.press_ctrl_c()

    ended = run.wait()
    assert ended.status == 2, ended
    assert "Traceback" not in ended.output


def test_a_lab_started_by_hand_opens_no_port_and_dies_with_its_owner(project):
    run = project.start_arthook("lab", "start", "--json")
    wait_until(lambda: run.output.endswith("}\n"))
    project.env["ADB_SERVER_SOCKET"] = json.loads(run.output)["adb_server_socket"]
    adbd = process_of(run, "/usr/bin/adbd")

    assert project.start("adb", "shell", "id", "-u").wait().stdout == "2000\n"
    assert Path(f"/proc/{adbd}/ns/net").readlink() != Path("/proc/self/ns/net").readlink()
    assert "Seccomp:\t2" in Path(f"/proc/{adbd}/status").read_text()
    run.process.kill()
    run.wait()
    assert wait_until(lambda: not Path(f"/proc/{adbd}").exists(), timeout_s=10)
