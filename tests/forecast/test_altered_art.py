"""An altered libart, as binutils and the lab's own loader see it."""

import lzma
import subprocess

import pytest

from pytest_arthook.lab.altered_art import Alteration, altered_files
from pytest_arthook.lab.spec import LABS
from pytest_arthook.scenarios.stripped_art import SUFFIX, stripped
from pytest_arthook.toolchain.symbol_tables import Listing, Table, read_tables
from tests.support.arts import DEBUGGABLE, SHORTY, libart

pytestmark = pytest.mark.lab


def said(*words):
    ran = subprocess.run(words, capture_output=True, text=True, check=True)
    assert "arning" not in ran.stderr
    return ran.stdout


def addresses(path, *options):
    lines = said("nm", "--defined-only", *options, path).splitlines()
    return {name: address for address, _, name in map(str.split, lines)}


def written(path, alteration):
    path.write_bytes(altered_files(LABS["lab"], alteration)[libart()])
    return path


def test_a_name_is_hidden_and_another_takes_its_address(tmp_path):
    new = [Listing(table, "_ZN3art3New4NameEv") for table in (Table.DYNSYM, Table.SYMTAB)]
    alteration = Alteration().without([DEBUGGABLE]).listing(DEBUGGABLE, new)

    path = written(tmp_path / "libart.so", alteration)

    for options in ((), ("-D",)):
        names = addresses(path, *options)
        assert DEBUGGABLE not in names
        assert names[new[0].symbol] == addresses(libart())[DEBUGGABLE]


def test_stripped_as_phones_have_it(tmp_path):
    path = written(tmp_path / "libart.so", stripped(read_tables(libart().read_bytes())))
    packed, inner = tmp_path / "packed", tmp_path / "inner"
    said("objcopy", f"--dump-section=.gnu_debugdata={packed}", path, tmp_path / "copy")
    inner.write_bytes(lzma.decompress(packed.read_bytes()))

    assert ".symtab" not in said("readelf", "-SW", path)
    assert addresses(inner)[SHORTY + SUFFIX] == addresses(libart())[SHORTY]
    assert not addresses(inner).keys() & addresses(path, "-D").keys()
    assert read_tables(path.read_bytes()).listings_of(SHORTY) == [
        (Table.DEBUGDATA, SHORTY + SUFFIX)
    ]
