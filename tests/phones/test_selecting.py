"""Which devices a selector means, and what is said of those that cannot be used."""

import pytest

from pytest_arthook.core.errors import UsageError
from pytest_arthook.rig.slots import select_slots
from tests.peer.profiles import PROFILES
from tests.peer.server import running_peer

pytestmark = pytest.mark.xdist_group("rack")

WIRELESS = "adb-1A2B (2)._adb-tls-connect._tcp"


@pytest.fixture(scope="module")
def rack():
    with running_peer() as peer:
        peer.phones[WIRELESS] = peer.attach(PROFILES[36], "1A2B")
        peer.attach(PROFILES[23], "192.0.2.5:5555")
        peer.attach(PROFILES[33], "T1")
        peer.attach(PROFILES[33], "T2")
        peer.unusable = {
            "U": "unauthorized",
            "O": "offline",
            "P": "no permissions (user in plugdev group; are your udev rules wrong?); see [URL]",
        }
        yield peer


@pytest.fixture
def select(rack, monkeypatch):
    monkeypatch.setenv("ADB_SERVER_SOCKET", rack.address)
    return lambda *selectors: select_slots(selectors, {"bench": "T2"})


@pytest.mark.parametrize(
    ("selector", "serials"),
    [
        ("pixel6pro", ["1A2B"]),
        (" Pixel 6 Pro ", ["1A2B"]),
        ("PIXEL_6_PRO", ["1A2B"]),
        ("raven", ["1A2B"]),
        (WIRELESS, ["1A2B"]),
        ("192.0.2.5:5555", ["192.0.2.5:5555"]),
        ("bench", ["T2"]),
        ("api >= 33", ["1A2B", "T1", "T2"]),
        ("api>=33,abi=x86_64", ["T1", "T2"]),
        ("abi=arm64-v8a", ["1A2B"]),
        ("all", ["192.0.2.5:5555", "1A2B", "T1", "T2"]),
    ],
)
def test_selector(select, selector, serials):
    assert [slot.serial for slot in select(selector)] == serials


def test_phones_of_one_model_are_named_apart_and_none_is_used_twice(select):
    assert [slot.name for slot in select("tablet13", "T1")] == ["tablet13-T1", "tablet13-T2"]


@pytest.mark.parametrize(
    ("selector", "said"),
    [
        ("U", "accept the USB debugging prompt"),
        ("O", "adb reconnect"),
        ("P", "udev rule"),
        ("pixel9", "(?s)no device matches 'pixel9'.*Pixel 6 Pro"),
        ("api=>33", "is no filter"),
    ],
)
def test_what_to_do_is_said(select, selector, said):
    with pytest.raises(UsageError, match=said):
        select(selector)


@pytest.mark.no_lab
def test_no_such_phone(project, peer):
    project.write("test_it.py", "def test_it(device): pass")

    assert project.pytest("--device=pixel6pro").refused("no device matches 'pixel6pro'")


@pytest.mark.no_lab
def test_a_locked_phone_is_not_swapped_for_a_lab(project, peer):
    peer.unusable["U"] = "unauthorized"
    project.write("test_it.py", "def test_it(device): pass")

    assert project.pytest().refused("unauthorized")
    assert "unlock it" in project.arthook("devices", "--json").json["devices"][0]["problem"]
