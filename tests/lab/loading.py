"""Libraries that Android's linker loads or refuses. tests/android asks the real one too."""

import struct
from dataclasses import dataclass

from pytest_arthook.core.cache import cached, digest
from tests.lab.programs import ndk_library

SHSTRNDX_AT = 62


@dataclass(frozen=True)
class Case:
    # Part of the linker's reason, or "loaded".
    said: str
    flags: tuple = ()
    needs: tuple = ("c",)
    # The flags and needs of a library of its own that it needs.
    own: tuple = ()
    ships_its_own: bool = True
    has_section_names: bool = True


def importing(symbol):
    return (f"-DIMPORT={symbol}",)


def missing(symbol, *needs):
    return Case(f'cannot locate symbol "{symbol}" referenced by', importing(symbol), needs)


CASES = {
    "libc named": Case("loaded", importing("getpid")),
    "libdl named": Case("loaded", importing("dl_iterate_phdr"), ("dl",)),
    "libm named": Case("loaded", importing("cbrt"), ("m",)),
    "liblog named": Case("loaded", importing("__android_log_write"), ("log",)),
    "nothing named": missing("getpid"),
    "libc through libm": missing("getpid", "m"),
    "libdl through libc": missing("dl_iterate_phdr", "c"),
    "libm through liblog": missing("cbrt", "c", "log"),
    "liblog through libc": missing("__android_log_write", "c", "dl", "m"),
    "glibc's function": missing("__errno_location", "c"),
    "ART's symbol": missing("_ZN3art7Runtime9instance_E", "c"),
    "a weak import": Case("loaded", (*importing("nowhere"), "-DWEAK")),
    "libdl through its own": Case("loaded", importing("dladdr"), own=((), ("dl",))),
    "its own by the old hash": Case(
        "loaded", importing("own"), own=(("-Wl,--hash-style=sysv",), ())
    ),
    "its own at fault": Case('cannot locate symbol "dladdr"', own=(importing("dladdr"), ("c",))),
    "its own missing": Case('library "libown.so" not found', own=((), ()), ships_its_own=False),
    "text relocations": Case("has text relocations", ("-DIN_TEXT", "-Wl,-z,notext")),
    "writable code": Case("W+E load segments are not allowed", ("-DWRITABLE_CODE",)),
    "initial-exec TLS": Case("using IE access model", ("-DTLS", "-fno-emulated-tls")),
    "no section names": Case("has invalid e_shstrndx", has_section_names=False),
}


def libraries_of(lab, name):
    """The first is the one to load."""

    def spoil(out):
        data = bytearray(first.read_bytes())
        struct.pack_into("<H", data, SHSTRNDX_AT, 0)
        (out / first.name).write_bytes(data)

    case, own = CASES[name], []
    if case.own:
        flags, needs = case.own
        own = [ndk_library(lab, "importing.c", "-DOWN", *flags, name="own", needs=needs)]
    first = ndk_library(lab, "importing.c", *case.flags, *map(str, own), needs=case.needs)
    if not case.has_section_names:
        first = cached("test-programs", digest(first, name), spoil) / first.name
    return [first, *(own if case.ships_its_own else [])]
