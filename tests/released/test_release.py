"""What was released keeps working: programs written against it, and files stored with it."""

import json
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from pytest_arthook.results.judge import Expectation, Grade, judge
from pytest_arthook.rig.known_file import read_known, update_known
from tests.released.surface import (
    COMMANDS,
    LAB,
    MAIN,
    options_in,
    options_of,
    python_names,
    typed_keys,
)
from tests.support.made_up import VICTIMS, crash, path_of, swept
from tests.support.project import ROOT

DATA = Path(__file__).with_name("data")
OPTIONS = dict(line.split(": ") for line in (DATA / "options.txt").read_text().splitlines())
KNOWN_FILES = ["known-findings.json", "known-findings-2.json"]
KNOWN = json.loads((DATA / "known-findings.json").read_text())["findings"]


@pytest.fixture
def old_project(project):
    shutil.copytree(DATA / "project", project.path, dirs_exist_ok=True)
    return project


def missing_keys(name, document):
    return set((DATA / f"keys/{name}.txt").read_text().splitlines()) - typed_keys(document)


@pytest.mark.parametrize("command", sorted(OPTIONS.keys() - {"pytest"}))
def test_options_of_a_command(command):
    assert set(OPTIONS[command].split()) - options_of(command) == set()


def test_options_of_pytest(project):
    shown = project.pytest("--help").stdout

    assert set(OPTIONS["pytest"].split()) - options_in(shown) == set()


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(x, marks=pytest.mark.lab if LAB in words else ())
        for x, words in COMMANDS.items()
    ],
)
@pytest.mark.long
def test_json_of_a_command(project, name):
    project.write("Main.java", MAIN)
    crash = ROOT / "tests/data/crash-logs/a13_arm64_tombstone_full.txt"
    shutil.copy(crash, project.path / "crash.txt")

    document = project.arthook(*COMMANDS[name], "--json").json

    assert document["version"] == 1
    assert missing_keys(name, document) == set()


@pytest.mark.lab
def test_the_first_example_and_the_json_of_pytest(project):
    shutil.copy(DATA / "project/test_first.py", project.path)

    run = project.pytest(LAB, "--build=sample:repro", "--build=sample:fixed")

    assert list(run.outcomes.values()) == ["crashed", "passed"]
    assert missing_keys("pytest", json.loads(run.report.read_text())) == set()


@pytest.mark.lab
def test_the_adapter_victim_main_and_alias(old_project):
    run = old_project.pytest("test_extended.py", "--device=bench")

    assert list(run.outcomes.values()) == ["passed", "passed"], run


@pytest.mark.lab
def test_the_scenario(old_project):
    run = old_project.arthook("check", "sample:rooted", LAB, "--scenario=hook-again", "--json")

    assert (run.status, run.json["scenarios"][0]["evidence"]) == (0, {"hooks": 2})


@pytest.mark.lab
def test_exports_markers_and_fixtures(project):
    project.write(
        "test_it.py",
        """
        import re
        from pytest_arthook import Adapter, Scenario, Victim, hookimpl, moving_gc_stress, reproduces

        FIGURES = '''checksum calls threads class_moves gc_count gcs_refused sites_reached
            probes_armed probes_moved probes_refused call_time_s collector'''

        @reproduces("repro", "stale-declaring-class", ["lab"])
        @moving_gc_stress(100, 2, "static", True, True, 600, True)
        def test_it(stress, arthook_stress, device, arthook_device, build, arthook_build, logcat):
            assert all(getattr(stress, name) is not None for name in FIGURES.split())
            assert (device.name, device.api, device.info.is_lab) == ("lab", 29, True)
            assert device.serial and device.adb and device.getprop("ro.serialno")
            device.push(b"x", "/data/local/tmp/x")
            assert device.read_bytes("/data/local/tmp/x") == b"x"
            assert device.shell("false", check=False, timeout_s=60).status == 1
            assert (build.name, build.id, build.adapter.name) == ("fixed", "fixed", "sample")
            assert build.digest and "x86_64" in build.abis and not build.options
            assert logcat.find(re.compile("guard"), tag="Sample", pid=None)
            assert logcat.wait_for("guard", timeout=10) and logcat.lines and not logcat.lost

        def test_all(devices, builds):
            assert (len(devices), len(builds)) == (1, 2)
        """,
    )

    run = project.pytest(LAB, "--build=sample:repro", "--build=sample:fixed")

    assert [each["status"] for each in run.results.values()] == ["xfailed", "passed", "passed"], run


def test_the_python_api():
    assert set((DATA / "python.txt").read_text().splitlines()) - python_names() == set()


def test_a_stored_check_goes_on_the_scoreboard(project):
    run = project.arthook("scoreboard", DATA / "check.json")

    assert "| gc-starvation | **out-of-memory** |\n| packaging | passed |" in run.stdout, run


@pytest.mark.parametrize("name", KNOWN_FILES)
def test_a_known_findings_file_opens_whole(tmp_path, name):
    stored = Path(shutil.copy(DATA / name, tmp_path))
    entries = json.loads(stored.read_text())["findings"]

    update_known(stored, [])

    assert len(read_known(stored)) == len(entries)
    assert json.loads(stored.read_text())["findings"] == entries


def test_an_entry_of_format_1_stands_for_every_window_and_can_vanish():
    known = Expectation(read_known(DATA / KNOWN_FILES[0]))
    whole = swept(*(path_of("A", victim) for victim in VICTIMS))
    whole.findings = [replace(x, ending=crash(KNOWN[0]["signature"])) for x in whole.findings]

    same, mended = judge(whole, known), judge(swept(path_of(".")), known)

    assert (same.grade, mended.grade) == (Grade.EXPECTED, Grade.FINDING)
    assert [each.method for each in mended.change.vanished] == ["Backup.call"]


@pytest.mark.lab
@pytest.mark.parametrize(
    ("name", "words", "looked_for"),
    [
        (KNOWN_FILES[1], "sweep --victim=static --victim=instance --stage=call", 2),
        (KNOWN_FILES[0], "check --scenario=stack-traces", 1),
        pytest.param(KNOWN_FILES[0], "check --scenario=moving-gc", 1, marks=pytest.mark.slow),
        pytest.param(KNOWN_FILES[1], "check --scenario=moving-gc", 9, marks=pytest.mark.slow),
    ],
)
def test_a_known_findings_file_gates_as_it_did(project, name, words, looked_for):
    stored = Path(shutil.copy(DATA / name, project.path))

    same, mended = (
        project.arthook(*words.split(), build, LAB, f"--known={stored}")
        for build in ("sample:repro", "sample:rooted")
    )

    assert (same.status, "no change from the known findings" in same.stdout) == (0, True), same
    vanished = set(re.findall("has vanished, so take .*", mended.stdout))
    assert (mended.status, len(vanished)) == (1, looked_for), mended
    assert stored.read_bytes() == (DATA / name).read_bytes()


@pytest.mark.lab
def test_a_signature_file(project):
    project.write("plugin.py", f"def arthook_signatures(): return ['{DATA}/signatures.toml']")
    words = (LAB, "--victim=static", "--stage=call", "--plugin=plugin.py", "--json")

    [result] = project.arthook("sweep", "sample:inert", *words).json["results"]

    assert result["findings"][0]["diagnosis"] == "our-own-name-for-it"
    assert "our-own-warning" in [each["method"] for each in result["findings"]]


@pytest.mark.parametrize("line", (DATA / "replay-lines.txt").read_text().splitlines())
@pytest.mark.lab
def test_a_saved_replay_line(project, line):
    run = project.arthook(*shlex.split(line)[1:], "--json")

    [result] = run.json.get("results") or run.json["scenarios"]
    [finding] = result["findings"]
    assert run.status == 1
    assert (finding["signature"], finding["method"]) in [
        (each["signature"], each["method"]) for each in KNOWN
    ]
