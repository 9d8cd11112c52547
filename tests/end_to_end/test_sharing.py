"""Work that is split among labs, phones and remote workers gives the findings of unsplit work."""

import re
import sys
import time
from pathlib import Path

import pytest

from tests.support.frameworks import framework
from tests.support.project import wait_until

SUITE = ("--pyargs", "pytest_arthook.suite", "--device=lab")
SERVER = (sys.executable, "-u", "-m", "execnet.script.socketserver", "127.0.0.1:0")
SCENARIOS = [f"--arthook-scenario={each}" for each in ("shapes", "stack-traces", "throws")]


@pytest.mark.slow
def test_a_sweep_has_the_same_probes_and_windows_on_two_labs(project):
    def swept(jobs):
        words = ("--device=lab", "--victim=static", "--victim=instance", f"--jobs={jobs}", "--json")
        running, labs = project.start_arthook("sweep", "sample:repro", *words), set()
        while running.process.poll() is None:
            labs |= {pid for pid, line in project.processes().items() if "bwrap" in line}
            time.sleep(0.1)
        [result] = running.wait().json["results"]
        return len(labs), result["paths"], [each["description"] for each in result["windows"]]

    (one, *alone), (two, *shared) = swept(1), swept(2)

    assert (two > one, shared) == (True, alone)
    assert len(alone[1]) == 2


def test_xdist_spreads_the_suite_over_a_lab_for_each_worker(project):
    run = project.pytest(*SUITE, "--build=sample:repro", *SCENARIOS, "-n2", "--arthook-share", "-v")

    assert sorted(run.outcomes.values()) == ["crashed", "passed", "passed"], run
    assert set(re.findall(r"\[gw(\d)\] \[", run.stdout)) == {"0", "1"}


def test_remote_workers_each_with_a_cache_and_a_lab(project, own_cache, tmp_path):
    aar, shared, addresses = framework("repro"), project.env.get("ARTHOOK_CACHE"), []
    for number, cache in enumerate([own_cache, shared]):
        (folder := tmp_path / f"host-{number}").mkdir()
        setting = [f"ARTHOOK_CACHE={cache}"] if cache else []
        server = project.start("env", "-C", folder, *setting, *SERVER)
        project.at_the_end.callback(lambda server=server: (server.process.kill(), server.wait()))
        port = wait_until(lambda server=server: re.search(r"0\.1', (\d+)", server.output))[1]
        addresses.append(f"--tx=socket=127.0.0.1:{port}")
    project.env["ARTHOOK_CACHE"] = str(tmp_path / "of the controller")

    run = project.pytest(
        *SUITE, f"--build=b={aar}", *SCENARIOS, "-d", *addresses, "--arthook-share", "-v"
    )

    assert sorted(run.outcomes.values()) == ["crashed", "passed", "passed"], run
    assert set(re.findall(r"\[gw(\d)\] \[", run.stdout)) == {"0", "1"}
    saved = [Path(path) for each in run.results.values() for path in each["attachments"]]
    assert {x.is_relative_to(project.path) and x.stat().st_size > 0 for x in saved} == {True}
    assert not (tmp_path / "of the controller/labs").exists()


@pytest.mark.parametrize(("fixed", "outcome"), [("rooted", "fixed"), ("repro", "not-fixed")])
def test_compare_as_a_test(project, fixed, outcome):
    project.write(
        "test_it.py",
        """
        def test_fix(arthook_compare):
            assert arthook_compare("old", "new", "stack-traces").verdict == "fixed"

        def test_typo(arthook_compare):
            arthook_compare("old", "nwe")
        """,
    )
    builds = ("--build=old=sample:repro", f"--build=new=sample:{fixed}")

    run = project.pytest("--device=lab", *builds, "--junitxml=all.xml")

    assert run.outcomes["test_fix[lab]"] == outcome, run
    assert run.results["test_fix[lab]"]["build"] == "new"
    assert "there is no build 'nwe'; there are: old, new" in run.stdout
    assert f'name="outcome" value="{outcome}"' in (project.path / "all.xml").read_text()
