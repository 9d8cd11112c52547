"""Frames get their source from libraries with the same build id, and from no other."""

import shutil
from dataclasses import replace

import pytest
from elftools.elf.elffile import ELFFile

from pytest_arthook.core.errors import UsageError
from pytest_arthook.crashes.model import Crash, Frame
from pytest_arthook.crashes.stack import format_crash, signature
from pytest_arthook.crashes.symbols import Symbols
from pytest_arthook.toolchain.native import compile_library

BUILD_ID = "0123456789abcdef"
SOURCE = """\
int first(int *p) { return *p; }

int second(int *p) { return p[1] + 1; }
"""


def build(folder, abi="arm64-v8a", *flags):
    (source := folder / "notes.c").write_text(SOURCE)
    library = folder / abi / "libnotes.so"
    compile_library([source], abi, library, [f"-Wl,--build-id=0x{BUILD_ID}", *flags])
    return library


def crash_in(library, **changes):
    with library.open("rb") as file:
        table = ELFFile(file).get_section_by_name(".dynsym")
        pcs = [table.get_symbol_by_name(name)[0]["st_value"] for name in ("second", "first")]
    frames = (Frame("/data/base.apk!libnotes.so", pc=pc, build_id=BUILD_ID) for pc in pcs)
    return Crash("native", frames=tuple(replace(frame, **changes) for frame in frames))


def places(crash):
    return [(f.symbol, f.file and f.file.rpartition("/")[2], f.line) for f in crash.frames]


RESOLVED = [("second", "notes.c", 3), ("first", "notes.c", 1)]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return build(tmp_path_factory.mktemp("symbols"))


@pytest.mark.parametrize(("abi", "dwarf"), [("arm64-v8a", "-gdwarf-4"), ("x86_64", "-gdwarf-5")])
def test_function_file_and_line(tmp_path, abi, dwarf):
    crash = crash_in(build(tmp_path, abi, dwarf))

    resolved = Symbols([tmp_path]).resolve(crash)

    assert (places(resolved), resolved.notes) == (RESOLVED, ())
    assert "notes.c:3)" in format_crash(resolved)


NESTED = """\
#define INLINE static inline __attribute__((always_inline))
void sink(int);
INLINE void inner(int *p) { for (int i = 0; i < *p; i++) sink(i); }
INLINE void middle(int *p) { sink(1);
  inner(p); }
void outer(int *p) {
  middle(p); sink(2); }
void other(void) { sink(3); }
"""


@pytest.mark.parametrize(
    ("abi", "flags", "inner"),
    [
        ("arm64-v8a", "-gdwarf-4 -ffunction-sections -O2", "inner"),
        ("x86_64", "-gdwarf-5 -ffunction-sections -O2", "inner"),
        ("arm64-v8a", "-gdwarf-5 -xc++ -Os", "inner(int*)"),
    ],
)
def test_inlined_calls_are_expanded_and_leave_the_signature(tmp_path, abi, flags, inner):
    (source := tmp_path / "n.c").write_text(NESTED)
    library = tmp_path / "libn.so"
    compile_library([source], abi, library, [f"-Wl,--build-id=0x{BUILD_ID}", *flags.split()])
    with library.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".dynsym").iter_symbols()
        [outer] = [each for each in symbols if "outer" in each.name]
    pcs = range(outer["st_value"], outer["st_value"] + outer["st_size"])
    crash = Crash("native", frames=tuple(Frame("libn.so", pc=pc, build_id=BUILD_ID) for pc in pcs))

    frames = Symbols([tmp_path]).resolve(crash).frames

    deepest = next(each for each in frames if len(each.inlined) == 2 and each.inlined[0].line)
    assert [call.line for call in (*deepest.inlined, deepest)] == [3, 5, 7]
    assert frames[-1].inlined == ()
    in_it = Crash("native", signal="SIGSEGV", frames=(deepest,))
    assert signature(in_it) == "SIGSEGV in outer"
    assert f"#00 inlined {inner} (" in format_crash(in_it)
    assert deepest.to_json()["inlined"][0]["function"] == inner


def test_the_build_id_matches_whatever_the_name(library):
    crash = crash_in(library, module="/data/base.apk")

    assert places(Symbols([library.parent]).resolve(crash)) == RESOLVED


@pytest.mark.parametrize(("build_id", "said"), [("feed", "is feed"), (None, "not in the dump")])
def test_a_mismatch_is_said_once_and_not_guessed_over(library, build_id, said):
    crash = crash_in(library, build_id=build_id)

    resolved = Symbols([library.parent]).resolve(crash)

    [note] = resolved.notes
    assert said in note
    assert f"does not match {BUILD_ID}" in format_crash(resolved)
    assert resolved.frames == crash.frames


def test_a_stripped_library_is_said_and_an_unstripped_one_preferred(library, tmp_path):
    stripped = build(tmp_path, "arm64-v8a", "-Wl,--strip-all")

    [note] = Symbols([tmp_path]).resolve(crash_in(stripped)).notes

    assert "stripped" in note
    assert places(Symbols([library.parent, tmp_path]).resolve(crash_in(library))) == RESOLVED


def test_damaged_files_are_passed_over(library, tmp_path):
    (tmp_path / "libcut.so").write_bytes(library.read_bytes()[:900])
    (tmp_path / "libtext.so").write_text("no library")
    shutil.copy(library, tmp_path / "libnotes.so.dbg")

    assert places(Symbols([tmp_path]).resolve(crash_in(library))) == RESOLVED


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(UsageError, match="no folder of symbols"):
        Symbols([tmp_path / "gone"])
