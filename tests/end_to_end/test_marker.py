"""The `moving_gc_stress` and `reproduces` markers, on the lab."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.frameworks import framework
from tests.support.project import EMPTY_STRESS_TEST

SAMPLES = [f"--build=sample:{name}" for name in ("repro", "inert", "fixed", "rooted")]


@pytest.mark.parametrize(
    ("device", "runs"),
    [
        ("lab", 1),
        pytest.param("lab:arm64", 1, marks=pytest.mark.long),
        pytest.param("lab", 20, marks=pytest.mark.slow),
        pytest.param("lab:art14", 1, marks=pytest.mark.art14),
        pytest.param("lab:art14", 20, marks=[pytest.mark.art14, pytest.mark.slow]),
        pytest.param("lab:art14-cc", 1, marks=pytest.mark.art14),
        pytest.param("lab:art14-arm64", 1, marks=[pytest.mark.art14, pytest.mark.slow]),
    ],
)
def test_broken_samples_crash_and_sound_ones_pass(project, device, runs):
    project.write(
        "test_it.py",
        f"""
        import pytest

        @pytest.mark.parametrize("run", range({runs}))
        @pytest.mark.moving_gc_stress{"(calls=2000)" if "arm64" in device else ""}
        def test_hook(run):
            pass
        """,
    )

    samples = SAMPLES[::2] if device == "lab:arm64" else SAMPLES
    results = project.pytest(f"--device={device}", *samples).results.values()

    assert len(results) == len(samples) * runs
    for result in results:
        if result["build"] in ("fixed", "rooted"):
            assert result["outcome"] == "passed", result["text"]
            assert result["evidence"]["probes_moved"] > 0
            assert result["evidence"]["class_moves"] > 0
        else:
            assert result["outcome"] == "crashed", result["text"]
            assert "SIGSEGV" in result["detail"]
            assert "art::InvokeMethod" in result["text"]
            assert result["findings"][0]["diagnosis"] == "stale-declaring-class"


def test_a_crash_explains_itself_in_junit_and_replays(project):
    project.write("test_it.py", EMPTY_STRESS_TEST)

    run = project.pytest("--device=lab", "--build=sample:repro", "--junitxml=report.xml")

    assert run.status == 1
    case = ElementTree.parse(project.path / "report.xml").find(".//testcase")
    for words in ("SIGSEGV", "fault address 0x", "#00 pc", "armed probe: Backup.call", "control:"):
        assert words in case.find("failure").text
    properties = {each.get("name"): each.get("value") for each in case.iter("property")}
    assert properties["collector"] == "concurrent copying"
    assert {"device", "art_version", "build_hash", "evidence", "signature"} <= set(properties)
    assert "[[ATTACHMENT|arthook-results/" in case.find("system-out").text
    [result] = run.results.values()
    tombstone, log = (Path(each).read_text() for each in result["attachments"])
    assert "backtrace:" in tombstone
    assert "Fatal signal 11" in log

    replay = project.arthook(*result["findings"][0]["replay"].split()[1:], "--json")

    assert replay.status == 1
    assert replay.json["results"][0]["evidence"]["probes_armed"] == 1
    assert replay.json["windows"][0]["signature"] == result["findings"][0]["signature"]


def test_a_replay_line_keeps_the_settings(project):
    marked = "stress(calls=7, probes=False, hammer=False, ballast=False)"
    project.write("test_it.py", EMPTY_STRESS_TEST.replace("stress", marked))
    aar = framework("rooted", Hooked={"Art.redirect(handle, true);": ""})

    [result] = project.pytest(
        "--device=lab", f"--build={aar}", "--arthook-stall=7"
    ).results.values()

    line = result["findings"][0]["replay"]
    assert all(words in line for words in ("--stall 7", "--no-ballast", "--no-hammer", "--calls 7"))
    replay = project.arthook(*line.split()[1:], "--json")
    assert (replay.status, replay.json["results"][0]["findings"][0]["replay"]) == (1, line)


@pytest.mark.long
def test_checksum_and_log_reach_the_body(project):
    project.write(
        "test_it.py",
        """
        import pytest
        from pytest_arthook import moving_gc_stress

        @moving_gc_stress(calls=200_000, threads=1)
        def test_one(stress, logcat):
            assert stress.checksum == 620002257824
            assert stress.class_moves > stress.probes_moved + 10
            assert logcat.find("guard for backup calls enabled")
            assert logcat.lost is None

        @moving_gc_stress(calls=200_000, threads=4)
        def test_four(stress):
            assert (stress.checksum, stress.threads) == (620002257824, 4)
            assert stress.class_moves > stress.probes_moved + 10

        @moving_gc_stress(calls=1, victim="instance")
        def test_body_fails(stress):
            assert stress.calls == 2
        """,
    )

    run = project.pytest("--device=lab", "--build=sample:fixed")

    assert list(run.outcomes.values()) == ["passed", "passed", "failed"], run


@pytest.mark.parametrize("hammer", [True, False])
def test_without_probes_nothing_is_green(project, hammer):
    marked = EMPTY_STRESS_TEST.replace("stress", f"stress(probes=False, hammer={hammer})")
    project.write("test_it.py", marked)

    run = project.pytest("--device=lab", "--build=sample:repro", "--build=sample:rooted")

    assert "2 failed" in run.stdout
    assert run.outcomes["test_hook[lab-repro]"] in ("inconclusive", "crashed", "hung")
    assert run.outcomes["test_hook[lab-rooted]"] == "inconclusive"


def test_the_user_may_trust_the_hammer(project):
    project.write("test_it.py", EMPTY_STRESS_TEST.replace("stress", "stress(probes=False)"))

    run = project.pytest("--device=lab", "--build=sample:rooted", "--arthook-trust-hammer")

    assert run.status == 0, run


def test_running_out_of_time_is_no_pass(project):
    marked = EMPTY_STRESS_TEST.replace("stress", "stress(calls=2_000_000_000, timeout=4)")
    project.write("test_it.py", marked)

    run = project.pytest("--device=lab", "--build=sample:rooted")

    assert run.outcomes == {"test_hook[lab-rooted]": "inconclusive"}


@pytest.mark.long
def test_reproduces_requires_the_fault(project):
    project.write(
        "test_it.py",
        """
        import pytest

        pytestmark = pytest.mark.moving_gc_stress(calls=100)

        @pytest.mark.reproduces("repro", signature="stale-declaring-class")
        def test_as_expected(): pass

        @pytest.mark.reproduces("fixed")
        def test_no_fault(): pass

        @pytest.mark.reproduces("repro", signature="SIGILL")
        def test_other_fault(): pass

        @pytest.mark.reproduces("repro", devices="api>=34")
        def test_other_device(): pass
        """,
    )

    run = project.pytest("--device=lab", "--build=sample:repro", "--build=sample:fixed")

    assert {name: each["status"] for name, each in run.results.items()} == {
        "test_as_expected[lab-repro]": "xfailed",
        "test_as_expected[lab-fixed]": "passed",
        "test_no_fault[lab-repro]": "failed",
        "test_no_fault[lab-fixed]": "failed",
        "test_other_fault[lab-repro]": "failed",
        "test_other_fault[lab-fixed]": "passed",
        "test_other_device[lab-repro]": "failed",
        "test_other_device[lab-fixed]": "passed",
    }
    assert "art::InvokeMethod" in run.results["test_as_expected[lab-repro]"]["text"]


def test_fixtures_and_a_crash_of_another_process(project):
    project.write(
        "test_it.py",
        """
        from pytest_arthook.builds.programs import agent_program
        from pytest_arthook.builds.staging import stage_file

        def test_each(device, build):
            assert (device.api, build.name) == (29, "rooted")

        def test_all(devices, builds):
            assert len({each.getprop("ro.serialno") for each in devices}) == 2
            assert [each.name for each in builds] == ["rooted"]

        def test_bystander(device, logcat):
            jar = stage_file(device, agent_program().jar)
            words = "scenario=arthook.stress.DeliberateCrash stall_ms=9999"
            device.shell(f"CLASSPATH={jar} app_process / arthook.Agent {words}", check=False)
            assert logcat.wait_for("Fatal signal 11")
        """,
    )

    run = project.pytest("--device=lab", "--device=lab", "--build=sample:rooted")

    assert run.status == 0, run
    assert len(run.results) == 5
    assert "test_each[lab-2-rooted]" in run.results


def test_options_from_a_file_and_an_aar_from_another_project(project):
    other = project.path.parent / "other"
    other.mkdir()
    (other / "pytest.ini").touch()
    aar = shutil.copy(framework("rooted"), other)
    project.write("arthook.toml", '[aliases]\nbench = "lab"')
    project.write("test_it.py", "def test_it(device, build): assert device.info.is_lab")
    project.write("options", "--device=bench")

    assert project.pytest("@options", "--build", aar).outcomes == {"test_it[lab-sample]": "passed"}


def test_with_no_device_named_a_lab_is_chosen_and_said(project):
    project.write("test_it.py", "def test_it(device, build): assert device.info.is_lab")
    project.write("pytest.ini", "[pytest]\narthook_builds = mine = sample:rooted\n")

    run = project.pytest()

    assert run.outcomes == {"test_it[lab-mine]": "passed"}
    assert "so this runs on lab" in run.stdout
