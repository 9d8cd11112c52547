"""The agent inside an installed app, and a user's own APK. The peer verifies what is installed."""

from pathlib import Path

import pytest

from pytest_arthook.builds import host_apk
from pytest_arthook.builds.programs import agent_program
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.android_tools import build_tool
from tests.peer.profiles import PROFILES
from tests.support.frameworks import framework
from tests.support.project import SHORT_STRESS_TEST

MANIFEST = """
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.example.notes">
  <uses-sdk android:minSdkVersion="24" />
  <application><activity android:name=".Main"><intent-filter>
    <action android:name="android.intent.action.MAIN" />
    <category android:name="android.intent.category.LAUNCHER" />
  </intent-filter></activity></application>
</manifest>
"""


@pytest.fixture
def apk(project):
    manifest, path = project.write("AndroidManifest.xml", MANIFEST), project.path / "notes.apk"
    build_tool("aapt", "package", "-M", manifest, "-I", jvm.android_jar(), "-F", path)
    host_apk.sign(path, path)
    return path


@pytest.mark.parametrize("debuggable", [True, False])
@pytest.mark.no_lab
def test_the_host_apk_is_signed_and_well_formed(debuggable):
    agent = agent_program()

    apk = host_apk.host_apk([agent.jar], agent.dex, [], debuggable=debuggable)

    assert "v2): true" in build_tool("apksigner", "verify", "-v", apk.path)
    badging = build_tool("aapt", "dump", "badging", apk.path)
    assert f"package: name='{apk.package}'" in badging
    assert ("application-debuggable" in badging) == debuggable


def test_the_stress_inside_an_app(project, peer):
    phone = peer.attach(PROFILES[33], "1A2B")
    project.write("test_it.py", SHORT_STRESS_TEST)

    builds = (f"--build={name}={framework(name)}" for name in ("repro", "fixed"))
    run = project.pytest("--arthook-mode=app", *builds)

    assert list(run.outcomes.values()) == ["crashed", "passed"], run
    assert "art::InvokeMethod" in run.stdout
    assert phone.installed() == []


def test_an_app_on_android_7_is_refused_the_stress_before_anything_is_installed(project, peer):
    phone = peer.attach(PROFILES[24], "1A2B")

    run = project.arthook("sweep", framework("rooted"), "--mode=app")

    assert run.refused("up to Android 7", "mode `shell`"), run
    assert phone.pushed == []


def test_a_fault_in_any_process_of_the_app_fails_the_test(project, peer, apk):
    phone = peer.attach(PROFILES[28], "1A2B")
    project.write(
        "test_it.py",
        """
        def say(app, level, tag, *lines):
            for line in lines:
                app.device.shell(["log", "-p", level, "-t", tag, line])

        def crash(app, process):
            trace = "java.lang.IllegalStateException: no\\n\\tat a.B.c(B.java:3)"
            text = f"FATAL EXCEPTION: main\\nProcess: {process}, PID: 77\\n{trace}"
            say(app, "e", "AndroidRuntime", text)

        def test_healthy(app): assert app.package == "org.example.notes"
        def test_another_app_dies(app): crash(app, "org.example.notes2")
        def test_its_service_dies(app):
            app.device.shell("touch /data/phone/dialog")
            crash(app, "org.example.notes:sync")
        def test_anr(app): say(app, "e", "ActivityManager", "ANR in org.example.notes")
        def test_body_fails(app): assert not app
        """,
    )

    run = project.pytest(f"--build={apk}")

    assert list(run.outcomes.values()) == ["passed", "passed", "threw", "hung", "failed"], run
    for result in list(run.results.values())[2:]:
        assert Path(result["attachments"][-1]).read_bytes().startswith(b"\x89PNG")
    assert phone.installed() == []


def test_a_copy_that_is_installed_already_is_left_alone(project, peer, apk):
    phone = peer.attach(PROFILES[28], "1A2B")
    phone.lab.shell("touch /data/phone/apps/org.example.notes")
    project.write("test_it.py", "def test_it(app): pass")

    run = project.pytest(f"--build={apk}")

    assert "is installed already" in run.stdout
    assert (run.status, phone.installed()) == (1, ["org.example.notes"])


def test_ui_connects_only_when_it_is_used(project, peer):
    phone = peer.attach(PROFILES[33], "1A2B")
    project.write(
        "test_it.py",
        """
        def test_unused(ui): pass
        def test_used(ui): assert ui.info["productName"] == "thirteen"
        """,
    )

    assert (project.pytest("-k", "unused").status, phone.pushed) == (0, [])
    assert (project.pytest().status, phone.pushed) == (0, ["/data/local/tmp/u2.jar"])
    assert "u2.jar" not in phone.lab.shell("ls /data/local/tmp").stdout
