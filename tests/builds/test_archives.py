import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_arthook.builds import archives
from pytest_arthook.core.errors import BuildError
from pytest_arthook.toolchain.jars import write_jar
from tests.support.archives import hollow_aar


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ARTHOOK_CACHE", str(tmp_path / "cache"))


def zipped(path, entries):
    write_jar(path, entries)
    return path.read_bytes()


def test_classes_libs_and_libraries_are_taken_and_nothing_is_written_elsewhere(tmp_path):
    aar = tmp_path / "a.aar"
    entries = {
        "classes.jar": zipped(tmp_path / "1", {"a/A.class": b""}),
        "libs/b.jar": zipped(tmp_path / "2", {"b/B.class": b"", "module-info.class": b""}),
        "jni\\x86/liba.so": b"",
        "jni/../../../../evil.so": b"",
    }
    zipped(aar, entries)

    folder = archives.unpack([aar])

    assert sorted((folder / "class-names.txt").read_text().split()) == ["a.A", "b.B"]
    assert list(tmp_path.rglob("*.so")) == [folder / "jni/x86/liba.so"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "no whole zip"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ({"core-release.aar": b""}, "unzip it and give core-release.aar"),
        ({"classes.jar": b"cut"}, "classes.jar in .* no whole zip"),
        ({f"{number}": b"" for number in range(11)}, "unpacks to over"),
    ],
)
def test_what_is_no_aar(tmp_path, monkeypatch, content, said):
    monkeypatch.setattr(archives, "MAX_ENTRIES", 10)
    file = tmp_path / "a.aar"
    file.write_bytes(zipped(file, content) if isinstance(content, dict) else content)

    with pytest.raises(BuildError, match=said):
        archives.unpack([file])


def test_a_damaged_aar_is_read_or_refused(tmp_path):
    file = tmp_path / "a.aar"
    whole = zipped(file, {"classes.jar": zipped(tmp_path / "1", {"A.class": b"class"})})

    @settings(derandomize=True, database=None, deadline=None, max_examples=200)
    @given(st.integers(0, len(whole) - 1), st.binary(max_size=4))
    def check(at, damage):
        file.write_bytes(whole[:at] + damage + whole[at + len(damage) :])
        try:
            said = (archives.unpack([file]) / "classes.jar").exists()
        except BuildError as error:
            said = "a.aar" in str(error)
        assert said

    check()


@pytest.mark.parametrize("name", ["a.aar", "a.zip", "renamed.jar"])
def test_a_class_among_the_resources_of_an_aar_does_not_make_it_a_jar(tmp_path, name):
    aar = hollow_aar(tmp_path / name, **{"assets/Loose.class": name, "jni/x86/liba.so": b""})

    folder = archives.unpack([aar])

    assert (folder / "class-names.txt").read_text() == "arthook.sample.Hooks"
    assert (folder / "jni/x86/liba.so").exists()


@pytest.mark.parametrize("resource", ["classes.jar", "AndroidManifest.xml"])
def test_one_file_of_an_aar_does_not_make_a_jar_one(tmp_path, resource):
    zipped(tmp_path / "a.jar", {"a/A.class": b"", resource: b""})

    assert (archives.unpack([tmp_path / "a.jar"]) / "class-names.txt").read_text() == "a.A"


def test_an_asset_is_never_held_in_memory(tmp_path):
    size, aar = 32 * 2**20, hollow_aar(tmp_path / "a.aar")
    with zipfile.ZipFile(aar, "a") as archive:
        archive.writestr("assets/model.bin", bytes(size))
    tracemalloc.start()
    try:
        archives.unpack([aar])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert peak < size / 4
