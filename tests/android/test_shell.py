"""Whole runs whose every shell line goes to Android's own mksh and toybox."""

import pytest

from pytest_arthook.devices.device import LONGEST_COMMAND_BYTES, Device
from pytest_arthook.devices.server import AdbServer
from pytest_arthook.devices.threads import likeliest_stuck
from pytest_arthook.lab.image import COMMANDS
from tests.android.system import SYSTEMS, commands_used, use_its_shell
from tests.peer.profiles import PROFILES
from tests.support.frameworks import framework
from tests.support.project import wait_until

AWKWARD = "a b'c\"d$HOME`x`\\;*é"


@pytest.fixture(params=SYSTEMS)
def phone(request, peer):
    phone = peer.attach(PROFILES[36], "1A2B")
    # The peer's own getconf gives the profile's page size.
    use_its_shell(request.param, phone, set(COMMANDS.split()) - {"getconf"})
    return phone


def test_a_crash_is_found_and_read(project, phone):
    crashing = {"  start_bridge(env);": "  start_bridge(env); *(volatile int*)16 = 0;"}
    words = ("--scenario=throws", "--json")

    sound = project.arthook("check", framework("rooted"), *words)
    broken = project.arthook("check", framework("rooted", methods=crashing), *words)

    assert sound.status == 0, sound
    assert "JNI_OnLoad" in broken.json["scenarios"][0]["findings"][0]["signature"], broken
    assert commands_used(phone) >= {"sh", "mkdir", "mv"}


@pytest.mark.parametrize("has_shell_v2", [True, False])
def test_words_statuses_and_processes(peer, phone, has_shell_v2):
    device = Device(AdbServer(peer.address), "1A2B")
    device._has_shell_v2 = has_shell_v2
    long = AWKWARD + "x" * LONGEST_COMMAND_BYTES

    assert "MIRBSD KSH" in device.shell("echo $KSH_VERSION").stdout
    assert "android" in device.shell("cat --version").stdout
    assert device.shell(["printf", "%s", long]).stdout == long
    assert device.shell("exit 3", check=False).status == 3
    with device.spawn(["sh", "-c", 'print -r -- "$A"; exec sleep 99'], env={"A": AWKWARD}) as one:
        assert one.read_line(30) == AWKWARD
        threads = device.shell(f"ls /proc/{one.pid}/task").stdout.split()
        assert str(likeliest_stuck(device, one.pid)) in threads
    assert wait_until(lambda: device.shell(f"test -e /proc/{one.pid}", check=False).status, 30)
