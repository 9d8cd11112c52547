"""`--hold` keeps a replay waiting at its site, and then gives the replay's own answer."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from pytest_arthook.agent.debuggers import how_to_attach
from pytest_arthook.builds.build import Build
from pytest_arthook.builds.source_marks import java_sites_in
from pytest_arthook.builds.spec import parse_build
from pytest_arthook.rig.registry import load_registry
from tests.support.junit import IN_JAVA, LAB
from tests.support.project import TIMEOUT_S, wait_until

WAITING = "the VM is waiting at the site"
RACES_WITH_A_TIMEOUT = """
    public class CountTest {
        static int count;

        @org.junit.Test(timeout = 3000) public void adds() throws Throwable {
            count = 0;
            arthook.Race.run(() -> count++, () -> count++);
            org.junit.Assert.assertEquals(2, count);
        }
    }
"""


@pytest.fixture(scope="module")
def replay():
    build = Build(parse_build("sample:repro", Path()), load_registry([]))
    sites = (x for x in java_sites_in(build.classes) if x.file == "Backup.java")
    site = next(each for each in sites if each.target.endswith("Method.invoke"))
    key = f"call:{site.id}:1@{site.mark}"
    return ["sweep", "sample:repro", LAB, "--victim=static", f"--site={key}"]


def held(project, *words):
    """Its input is a named pipe, which the test has open."""
    subprocess.run(["mkfifo", project.path / "keys"], check=True)
    keys = project.at_the_end.enter_context((project.path / "keys").open("r+b", buffering=0))
    project.prefix = ["sh", "-c", 'exec "$@" < keys', "sh"]
    running = project.start_arthook(*words, "--hold")
    wait_until(lambda: "Enter lets it go on" in running.output)
    return running, keys


def gdb_of(running):
    return shlex.split(re.search(r"(?m)^  gdb .*", running.output)[0])


@pytest.mark.lab
def test_it_waits_before_the_rival_acts_until_enter(project, replay):
    running, keys = held(project, *replay)

    assert "arthook.Agent" in Path(f"/proc/{gdb_of(running)[-1]}/cmdline").read_text()
    assert "found a window" not in running.output
    keys.write(b"\n")
    run = running.wait()

    assert run.status == 1
    assert "a GC here gives a crash" in run.stdout
    assert run.stderr.count(WAITING) == 1


@pytest.mark.lab
def test_with_no_input_it_goes_on_at_its_deadline_and_is_no_hang(project, replay):
    """The hold outlasts both the agent's limit and the host's."""
    run = project.arthook(*replay, "--stall=1", "--hold-for=7", "--json")

    assert [each["outcome"] for each in run.json["results"]] == ["crashed"]
    assert "the time is up" in run.stderr


@pytest.mark.lab
def test_ctrl_c_ends_it_and_the_vm(project, replay):
    running, _ = held(project, *replay)
    vm = Path("/proc", gdb_of(running)[-1])

    running.press_ctrl_c()
    run = running.wait()

    assert (run.status, vm.exists()) == (2, False)
    assert "interrupted" in run.stderr


@pytest.mark.lab
@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("gdb"), reason="there is no gdb")
def test_the_gdb_that_it_prints_sees_the_fault_and_may_dwell_on_it(project, replay):
    running, keys = held(project, *replay, "--stall=1")
    orders = [f"shell echo > {shlex.quote(keys.name)}", "continue", "shell sleep 8", "detach"]

    words = [*gdb_of(running), "-batch", *(x for each in orders for x in ("-ex", each))]
    gdb = subprocess.run(words, capture_output=True, text=True, timeout=TIMEOUT_S)

    assert re.search(r"received signal SIGSEGV.*\n.* in art::InvokeMethod", gdb.stdout)
    assert "a GC here gives a crash" in running.wait().stdout


@pytest.mark.lab
@pytest.mark.slow
def test_a_users_test_is_held_and_its_own_timeout_is_no_finding(project):
    test = project.write("CountTest.java", RACES_WITH_A_TIMEOUT)
    first = project.arthook("test", "sample:rooted", test, LAB, IN_JAVA, "--jobs=1", "--json")
    finding = first.json["results"][0]["findings"][0]

    again = project.arthook(*shlex.split(finding["replay"])[1:], "--hold-for=5")

    assert (again.status, again.stderr.count(WAITING)) == (1, 1)
    assert "threw: java.lang.AssertionError: expected:<2>" in again.stdout
    assert "TestTimedOut" not in again.stdout
    assert re.search(r"(?m)^> .*count", again.stdout)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("sweep sample:repro --hold", "--hold needs a --site"),
        ("test sample:repro A.java --hold", "--hold needs a --site"),
        ("run sample:repro A.java --hold-for 5", "--hold needs a --site"),
        ("sweep sample:repro --site call:5:1 --hold-for nan", "--hold-for must be over 0"),
        ("sweep sample:repro --site call:5:1 --hold --device lab --device lab:arm64", "one device"),
    ],
)
def test_bad_input_is_refused(project, words, said):
    assert project.arthook(*words.split()).refused(said)


def test_on_a_phone_it_names_the_process_and_keeps_the_serial_one_word():
    device = SimpleNamespace(serial="a b;c")
    phone = SimpleNamespace(lab=None, device=device, abi="arm64-v8a", options={"mode": "shell"})

    [attach] = [each for each in how_to_attach(phone, 4321) if "--attach" in each]

    assert shlex.split(attach)[:4] == ["adb", "-s", "a b;c", "shell"]
    assert "127.0.0.1:5039 --attach 4321" in attach
