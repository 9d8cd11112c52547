"""Trouble of the host is no answer: never a pass, never a finding, and it costs no stored file."""

import json
import os
import signal
from xml.etree import ElementTree

import pytest

from pytest_arthook.toolchain.jars import write_jar
from tests.support.frameworks import framework
from tests.support.host import forget, own_programs, small_disk
from tests.support.processes import descendants, hammering, process_of, send, stop_for
from tests.support.project import EMPTY_STRESS_TEST, wait_until

LAB = "--device=lab"
QUICK = (LAB, "--scenario=stack-traces")
KNOWN = json.dumps(
    {"version": 1, "findings": [{"scenario": "stack-traces", "signature": "s", "method": "m"}]}
)
GREEN = '<testsuites><testsuite><testcase name="old"/></testsuite></testsuites>'
HAMMER = ("hammer", "sample:rooted", LAB, "--trust-hammer", "--json")


def with_a_bad_adapter(project, cache):
    project.write("Bad.java", "public class Bad implements arthook.Adapter {}")
    adapter = "Adapter('bad', Path('Bad.java'), lambda classes: {})"
    imports = "from pathlib import Path\nfrom pytest_arthook import Adapter"
    project.write("plugin.py", f"{imports}\ndef arthook_adapters(): return [{adapter}]")
    project.write("arthook.toml", "plugins = ['plugin.py']")
    return "sample:rooted"


def with_no_jdk(project, cache):
    aar = framework("rooted")
    project.env["ARTHOOK_CACHE"] = str(cache)
    assert project.arthook("check", aar, *QUICK).status == 0
    forget(cache, "dex")
    programs = own_programs(project)
    for name in ("java", "javac"):
        (programs / name).unlink()
    return aar


def with_a_class_that_d8_refuses(project, cache):
    write_jar(project.path / "extra.jar", {"Cut.class": b"\xca\xfe\xba\xbe\0\0\0\x34"})
    return "sample:rooted,extra.jar"


def with_an_import_that_the_lab_lacks(project, cache):
    needy = "void AAsset_close(void); void close_it(void) { AAsset_close(); }\nJavaVM* vm;"
    return framework("rooted", methods={"JavaVM* vm;": needy})


def with_an_agent_that_cannot_start(project, cache):
    lab = project.start_arthook("lab", "start", "--json")
    wait_until(lambda: lab.output.endswith("}\n"))
    project.env["ADB_SERVER_SOCKET"] = json.loads(lab.output)["adb_server_socket"]
    project.start("adb", "shell", "echo defaults=-Xnonsense >> /dev/vm").wait()
    project.write("arthook.toml", "[aliases]\nlab = 'all'")
    project.at_the_end.callback(lambda: (lab.press_ctrl_c(), lab.wait()))
    return "sample:rooted"


TROUBLES = {
    with_a_bad_adapter: "the bad adapter does not fit",
    with_no_jdk: "is not installed",
    with_a_class_that_d8_refuses: "d8 cannot dex it",
    with_an_import_that_the_lab_lacks: "lab lacks AAsset_close",
    with_an_agent_that_cannot_start: "the agent did not start",
}


def is_red(junit):
    report = ElementTree.parse(junit)
    return any(report.find(f".//{kind}") is not None for kind in ("error", "failure"))


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_check_that_cannot_run(project, own_cache, trouble):
    build, known = trouble(project, own_cache), project.write("known.json", KNOWN)

    plain = project.arthook("check", build, *QUICK, "--junit=report.xml")
    update = project.arthook("check", build, *QUICK, "--known=known.json", "--update-known")

    assert (plain.status, TROUBLES[trouble] in plain.stdout) == (2, True), plain
    assert (update.status, "known.json was left as it was" in update.stdout) == (2, True), update
    assert known.read_text() == KNOWN
    assert is_red(project.path / "report.xml")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("through", ["check", "pytest"])
def test_a_run_that_is_ended_says_so_in_every_report(project, through, number):
    junit = project.write("report.xml", GREEN)
    words = (LAB, "--arthook-scenario=stack-traces", "--arthook-scenario=soak")
    words += ("--arthook-html=page.html",)
    if through == "check":
        run = project.start_arthook(
            "check", "sample:rooted", *words, "--junit=report.xml", "--jobs=1"
        )
    else:
        suite = ("--pyargs", "pytest_arthook.suite", "--build=sample:rooted")
        run = project.start_pytest(*suite, *words, "--junitxml=report.xml")
    process_of(run, "scenarios.Soak")

    run.process.send_signal(number)

    ended = run.wait()
    assert ended.status == (-number if number == signal.SIGKILL else 2), ended
    assert is_red(junit)
    for report in (junit.read_text(), (project.path / "page.html").read_text()):
        assert "the run did not finish" in report
        assert ("stack-traces" in report) == (number != signal.SIGKILL)
    assert wait_until(lambda: not project.processes(), timeout_s=10)


@pytest.mark.no_lab
def test_a_run_that_is_refused_leaves_no_green_report(project):
    junit = project.write("report.xml", GREEN)

    assert project.arthook("check", "gone.aar", "--junit=report.xml").refused("no file gone.aar")
    assert is_red(junit)


@pytest.mark.parametrize("seconds", [8, pytest.param(30, marks=pytest.mark.slow)])
@pytest.mark.parametrize("what", ["the job", "the VM"])
@pytest.mark.long
def test_what_was_stopped_and_continued_has_not_hung(project, what, seconds):
    run = project.start_arthook(*HAMMER, "--calls=100000", f"--stall={2 if seconds < 30 else 20}")
    vm = hammering(run)

    stop_for(
        seconds, *([vm] if what == "the VM" else [run.process.pid, *descendants(run.process.pid)])
    )

    ended = run.wait()
    assert (ended.status, ended.json["results"][0]["outcome"]) == (0, "passed"), ended


def test_a_fatal_signal_from_outside_is_not_the_builds(project):
    run = project.start_arthook(*HAMMER, "--calls=2000000000")

    os.kill(hammering(run), signal.SIGABRT)

    ended = run.wait()
    assert (ended.status, "another process sent it" in ended.stdout) == (2, True), ended


def test_a_killed_lab_is_started_again(project):
    run = project.start_arthook(*HAMMER, "--calls=100000")
    hammering(run)

    send(signal.SIGKILL, *descendants(run.process.pid))

    ended = run.wait()
    assert (ended.status, "lab was killed, so it is started again" in ended.stderr) == (0, True)
    assert ended.json["results"][0]["evidence"]["retries"] == 1


@pytest.mark.parametrize(
    "file", ["builds/*/jni/x86_64/*.so", "dex/*/build.jar", "labs/*/*/*/core.jar"]
)
def test_a_truncated_file_in_the_cache_is_made_again(project, own_cache, file):
    project.env["ARTHOOK_CACHE"] = str(own_cache)
    words = ("check", framework("rooted"), *QUICK)
    assert project.arthook(*words).status == 0
    for each in own_cache.glob(file):
        os.truncate(each, 1000)

    run = project.arthook(*words)

    assert (run.status, "has been changed or cut short" in run.stderr) == (0, True), run


def test_damage_during_a_run_is_no_answer(project, own_cache):
    project.env["ARTHOOK_CACHE"] = str(own_cache)
    run = project.start_arthook("hammer", framework("rooted"), *HAMMER[2:], "--calls=100000")
    hammering(run)

    for each in own_cache.glob("builds/*/jni/x86_64/*.so"):
        os.truncate(each, 1000)

    ended = run.wait()
    assert (ended.status, "the cache was damaged" in ended.json["error"]) == (2, True), ended


def test_an_update_on_a_full_disk_keeps_the_file(project):
    with small_disk(project) as disk:
        (disk.outside / "known.json").write_text(KNOWN)
        disk.fill()

        words = ("--known=disk/known.json", "--update-known")
        run = project.arthook("check", "sample:rooted", *QUICK, *words)

        assert run.refused("No space left on device. It is unchanged"), run
        assert (disk.outside / "known.json").read_text() == KNOWN


@pytest.mark.no_lab
def test_a_report_that_cannot_be_written_is_found_before_the_run(project):
    run = project.arthook("check", "sample:rooted", LAB, "--junit=/proc/report.xml")

    assert run.refused("cannot write /proc/report.xml"), run
    assert "device lab" not in run.output


@pytest.mark.parametrize("through", ["check", "pytest"])
def test_a_report_that_fails_at_the_end_costs_no_other(project, through):
    words = (LAB, "--arthook-scenario=stack-traces", "--arthook-html=page.html")
    words += ("--arthook-junit=/dev/full",)

    if through == "check":
        run = project.arthook("check", "sample:rooted", *words)
    else:
        run = project.pytest("--pyargs", "pytest_arthook.suite", "--build=sample:rooted", *words)

    assert run.refused("cannot write /dev/full: No space left"), run
    assert "1 passed" in (project.path / "page.html").read_text()


@pytest.mark.parametrize("through", ["hammer", "pytest"])
def test_a_temporary_folder_that_fills(project, through):
    project.write("test_it.py", EMPTY_STRESS_TEST.replace("stress", "stress(calls=200_000)"))
    with small_disk(project) as disk:
        project.env["TMPDIR"] = str(disk.inside)
        if through == "hammer":
            run = project.start_arthook(*HAMMER[:-1], "--calls=200000")
        else:
            run = project.start_pytest(LAB, "--build=sample:rooted")
        hammering(run)

        disk.fill()

        ended = run.wait()
    assert ended.status == (2 if through == "hammer" else 1), ended
    assert "a disk of this host is full" in ended.output
    assert "Traceback" not in ended.output
    assert "developer options" not in ended.output
