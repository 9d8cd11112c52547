"""The whole run on each Android version that the peer can be."""

from pathlib import Path

import pytest

from pytest_arthook.toolchain.native import ndk_clang
from tests.peer.profiles import PROFILES
from tests.support.frameworks import framework, repacked, with_small_pages
from tests.support.project import SHORT_STRESS_TEST


def as_32_bit(entries):
    entries["jni/x86/libsample.so"] = entries["jni/x86_64/libsample.so"]


def pair(project):
    return [
        f"--build={repacked(framework(name), project.path / f'{name}.aar', as_32_bit)}"
        for name in ("repro", "fixed")
    ]


@pytest.mark.parametrize(
    "api", [21, 24, *(pytest.param(x, marks=pytest.mark.slow) for x in (23, 28, 33, 36))]
)
def test_the_repro_crashes_and_the_fix_passes(project, peer, api):
    phone = peer.attach(PROFILES[api], "1A2B")
    name = phone.profile.model.lower().replace(" ", "")
    project.write("test_it.py", SHORT_STRESS_TEST)

    run = project.pytest(f"--device={name}", *pair(project))

    # That phone runs 32-bit x86 code, which takes no breakpoints.
    is_x86 = api == 21
    assert list(run.outcomes.items()) == [
        (f"test_hook[{name}-repro]", "crashed"),
        (f"test_hook[{name}-fixed]", "inconclusive" if is_x86 else "passed"),
    ], run
    assert ("as it is x86 code" in run.results[f"test_hook[{name}-fixed]"]["text"]) == is_x86
    crashed = run.results[f"test_hook[{name}-repro]"]
    assert "SIGSEGV in art::InvokeMethod" in crashed["detail"]
    assert crashed["art_version"] == (f"{api}0820000" if api >= 31 else phone.profile.release)
    is_from_log = " DEBUG " in Path(crashed["attachments"][0]).read_text()
    assert is_from_log != phone.profile.shows_tombstones


def test_a_dump_that_comes_after_the_process_is_gone(project, peer):
    peer.attach(PROFILES[33], "1A2B").dump_delay_s = 2
    project.write("test_it.py", SHORT_STRESS_TEST)

    [result] = project.pytest(pair(project)[0]).results.values()

    assert "SIGSEGV in art::InvokeMethod" in result["detail"]


@pytest.mark.long
def test_an_unchanged_build_is_neither_dexed_nor_pushed_again(project, peer):
    phone = peer.attach(PROFILES[28], "1A2B")
    project.write("test_it.py", SHORT_STRESS_TEST)
    project.pytest(pair(project)[1])
    assert phone.pushed
    phone.pushed.clear()

    again = project.pytest(pair(project)[1])

    assert (again.status, phone.pushed) == (0, [])
    assert "dexing" not in again.output
    assert project.arthook("devices", "--clean").status == 0
    assert phone.lab.shell("ls /data/local/tmp").stdout.count("arthook") == 0


def test_a_command_too_long_for_android_6(project, peer):
    peer.attach(PROFILES[23], "1A2B")
    project.write(
        "test_it.py",
        """
        def test_long(device):
            text = "it's $HOME; " * 1000
            assert device.shell(["echo", text]).stdout == text
            assert device.shell("printf x; exit 3", check=False).status == 3
        """,
    )

    assert project.pytest().status == 0


def test_a_4_kb_library_on_16_kb_pages(project, peer):
    peer.attach(PROFILES[35], "1A2B")
    project.write("test_it.py", SHORT_STRESS_TEST)
    aar = repacked(framework("rooted"), project.path / "small.aar", with_small_pages)

    assert project.pytest(f"--build={aar}").refused("16 KB", "max-page-size=16384")
    assert project.pytest(f"--build={framework('rooted')}").status == 0


@pytest.mark.skipif(ndk_clang() is not None, reason="this machine has an NDK")
def test_a_sample_says_that_it_needs_an_ndk(project, peer):
    peer.attach(PROFILES[33], "1A2B")

    assert project.arthook("sweep", "sample:repro").refused("needs an NDK")


def test_doctor_proves_the_tool_on_a_phone(project, peer):
    peer.attach(PROFILES[28], "1A2B")

    run = project.arthook("doctor", "--json")

    proved = [each["name"] for each in run.json["checks"] if each["where"] == "tablet9"]
    assert proved == [
        "found",
        "class-moves",
        "class-moves-32-bit",
        "rival-acts",
        "rival-is-blocked",
        "breakpoint-pauses",
        "trampoline-pauses",
        "gc-is-held",
        "crash-is-seen",
        "exception-is-seen",
        "hang-is-seen",
        "log-is-heard",
        "survives-with-no-hook",
    ]
    assert run.status == 0, run
    assert (project.path / "arthook-doctor.zip").exists()


@pytest.mark.slow
def test_doctor_names_the_abilities_that_a_phone_lacks(project, peer):
    peer.attach(PROFILES[33], "1A2B").drops = rb" DEBUG | W arthook *: "

    run = project.arthook("doctor", "--json")

    failed = [each["name"] for each in run.json["checks"] if not each["passed"]]
    assert (run.status, failed) == (2, ["crash-is-seen", "hang-is-seen", "log-is-heard"])


@pytest.mark.no_lab
def test_doctor_fails_where_there_is_no_such_phone(project, peer):
    run = project.arthook("doctor", "--device=pixel6pro")

    assert run.status == 2
    assert "FAILED" in run.stdout
