"""What a run saves, and what outlasts an interruption or the loss of the cache."""

import shutil
from pathlib import Path

import pytest

from tests.support.frameworks import framework
from tests.support.processes import process_of
from tests.support.project import wait_until

LAB = "--device=lab"
CRASHES_BESIDE_ANOTHER_APP = """
    public class Main {
        public static void main(String[] words) throws Exception {
            for (String level : new String[] {"i", "f"}) {
                new ProcessBuilder("/system/bin/log", "-p", level, "-t", "Bank", "a secret")
                        .start().waitFor();
            }
            android.util.Log.i("Mine", "my own words");
            android.os.Process.sendSignal(android.os.Process.myPid(), 6);
            Thread.sleep(60_000);
        }
    }
"""


def test_saved_logs_hold_no_line_of_another_process(project):
    project.write("Main.java", CRASHES_BESIDE_ANOTHER_APP)
    project.write(
        "test_it.py",
        """
        import pytest

        def test_it(run_main, logcat):
            with pytest.raises(pytest.fail.Exception):
                run_main("Main.java")
            assert logcat.find("a secret", tag="Bank")
        """,
    )

    run = project.pytest(LAB, "--build=sample:rooted")

    assert "1 passed" in run.stdout, run
    [result] = run.results.values()
    tombstone, log = (Path(each).read_text() for each in result["attachments"])
    assert all(words in log for words in ("my own words", "Fatal signal 6", "backtrace:")), log
    assert "a secret" not in tombstone + log + run.report.read_text()


def test_an_interrupted_bisect_keeps_the_builds_that_it_checked(project):
    for name in ("v1.aar", "v2.aar"):
        shutil.copy(framework("rooted"), project.path / name)
    words = (LAB, "--scenario=stack-traces", "--json", "--junit=report.xml")
    run = project.start_arthook("bisect", "v1.aar", "v2.aar", *words)
    wait_until(lambda: "build v2" in run.output)
    process_of(run, "bwrap")

    run.press_ctrl_c()

    ended = run.wait()
    assert (ended.status, ended.json["error"]) == (2, "interrupted"), ended
    first, *_ = ended.json["builds"]
    assert (first["name"], first["results"][0]["outcome"]) == ("v1", "passed")
    assert ended.json["changed_in"] is None
    junit = (project.path / "report.xml").read_text()
    assert ("stack-traces-lab-v1" in junit, "it was interrupted" in junit) == (True, True)


@pytest.mark.long
def test_the_api_goes_on_after_the_cache_was_deleted(project, own_cache):
    project.env["ARTHOOK_CACHE"] = str(own_cache)
    project.write("Main.java", "public class Main { public static void main(String[] w) {} }")
    project.write(
        "twice.py",
        """
        import os, shutil, sys
        from pytest_arthook import check
        from pytest_arthook.api.commands import run_main

        assert check(sys.argv[1], devices="lab", scenarios="packaging")
        assert run_main(sys.argv[2], "Main.java", devices="lab")
        for kind in ("builds", "programs", "dex"):
            shutil.rmtree(os.path.join(os.environ["ARTHOOK_CACHE"], kind))
        report = run_main(sys.argv[2], "Main.java", devices="lab")
        assert report, report.records[0].text
        """,
    )

    run = project.start(project.python, "twice.py", framework("fixed"), framework("rooted")).wait()

    assert run.status == 0, run
