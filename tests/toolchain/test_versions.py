import pytest

from pytest_arthook.core.errors import BuildError
from pytest_arthook.toolchain import versions

OLDEST_FIRST = "1.0-alpha 1.0-beta2 1.0-beta10 1.0-RC1 1.0-SNAPSHOT 1.0 1.0-1 1.0.1 1.9 2.0.RC1 2.0"


def test_a_range_stands_for_the_published_versions():
    assert versions.versions_in("org.ow2.asm:asm:9.6..9.8[mode=inline]") == [
        f"org.ow2.asm:asm:{version}[mode=inline]" for version in ("9.6", "9.7", "9.7.1", "9.8")
    ]
    assert versions.versions_in("../old.aar") == ["../old.aar"]


def test_they_come_in_mavens_order_and_a_range_must_too(monkeypatch):
    monkeypatch.setattr(versions, "published_versions", lambda *_: set(OLDEST_FIRST.split()))

    assert versions.versions_in("a:b:1.0-alpha..") == [f"a:b:{x}" for x in OLDEST_FIRST.split()]
    with pytest.raises(BuildError, match=r"write the range as 1\.0-RC1\.\.1\.0$"):
        versions.versions_in("a:b:1.0..1.0-RC1")
