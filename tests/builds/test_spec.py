import pytest

from pytest_arthook.builds.spec import parse_build, parse_builds
from pytest_arthook.core.errors import UsageError
from pytest_arthook.toolchain.maven import Coordinates


@pytest.fixture
def folder(tmp_path):
    for name in ("a.aar", "b c.jar", "x=1,[2].aar", "old/a.aar", "v1, old/a.aar", "k=v/a.aar"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


@pytest.mark.parametrize(
    ("text", "id", "parts"),
    [
        ("a.aar", "a", ["a.aar"]),
        (" mine = 'a.aar' ", "mine", ["a.aar"]),
        ("a.aar, b c.jar,", "a", ["a.aar", "b c.jar"]),
        ("x=1,[2].aar", "x=1,[2]", ["x=1,[2].aar"]),
        ("v1, old/a.aar,b c.jar", "a", ["v1, old/a.aar", "b c.jar"]),
        ("n=b c.jar, v1, old/a.aar[k=v]", "n+k=v", ["b c.jar", "v1, old/a.aar"]),
        ("'v1, old/a.aar','b c.jar'", "a", ["v1, old/a.aar", "b c.jar"]),
        ("k=v/a.aar,x=1,[2].aar", "a", ["k=v/a.aar", "x=1,[2].aar"]),
        ("n=a.aar[ Mode = inline ]", "n+mode=inline", ["a.aar"]),
    ],
)
def test_files_as_they_are_typed(folder, text, id, parts):
    spec = parse_build(text, folder)

    assert (spec.id, spec.parts) == (id, tuple(folder / part for part in parts))
    assert parse_build(spec.source, folder / "old").parts == spec.parts


def test_coordinates_and_samples(folder):
    assert parse_build("a.b:core:0.3.0", folder).parts == (Coordinates("a.b", "core", "0.3.0"),)
    assert parse_build("Sample:Repro", folder).id == "repro"


def test_unnamed_builds_that_clash_are_numbered(folder):
    assert [each.id for each in parse_builds(["a.aar", "old/a.aar"], folder)] == ["a", "a-2"]


@pytest.mark.parametrize(
    ("texts", "said"),
    [
        (["old"], "is a folder"),
        (["n="], "names no AAR"),
        (["a.aar[inline]"], "KEY=VALUE"),
        (["x" * 5000], "there is no file"),
        (["n=a.aar", "n=old/a.aar"], "two builds are named"),
    ],
)
def test_mistakes(folder, texts, said):
    with pytest.raises(UsageError, match=said):
        parse_builds(texts, folder)
