"""Android 10's ART, which Debian 11 ships ready built."""

import re
from pathlib import Path

from pytest_arthook.lab import debian
from pytest_arthook.lab.build_sandbox import recipe
from pytest_arthook.lab.cpus import X86_64, Cpu
from pytest_arthook.lab.symbol_table import StrippedLibrary

PACKAGES = """
    android-libart android-libbase-dev android-liblog-dev android-libnativehelper-dev
    android-libziparchive-dev android-libboringssl-dev android-platform-system-core-headers
    libicu-dev libexpat1-dev zlib1g-dev libcap-dev libstdc++-10-dev libc6-dev
"""
MINUTES = "a few"
_NATIVE_METHOD = re.compile(r'NATIVE_METHOD\(\s*(\w+),\s*(\w+),(?:\s*"[^"]*")+(?:,\s*(\w+))?')
_JAVA_TYPES = ("jboolean", "jbyte", "jchar", "jshort", "jint", "jlong", "jfloat", "jdouble")
_PRIMITIVES = dict(zip(_JAVA_TYPES, "hatsilfd", strict=True))


def inputs(cpu: Cpu) -> dict[str, Path]:
    return {"sysroot": _sysroot(cpu), "art": _source()}


def add_art(cpu: Cpu, root: Path, apex: Path) -> None:
    """Debian's libart, with the symbol table that frameworks read on a phone."""
    sysroot, libraries = _sysroot(cpu), apex / "lib64"
    libart = StrippedLibrary(sysroot / f"usr/lib/{cpu.triple}/android/libart.so.0")
    adapters = re.findall(
        r'\("(_ZN\w+)"(?:, "(\w+)"|, \w+)\),', recipe("art10", "phone_names.cc").read_text()
    )
    libart.add_slots(["".join(parts) for parts in adapters])
    for source in (_source() / "runtime/native").glob("*.cc"):
        _name_natives(libart, source.read_text())
    libart.write(libraries / "libart.so")
    (libraries / "libart.so.0").symlink_to("libart.so")
    # Up to glibc 2.33, getpwuid loads this by itself.
    name = "libnss_files.so.2"
    (libraries / name).write_bytes((sysroot / "lib" / cpu.triple / name).read_bytes())


def unnamed_functions() -> set[str]:
    """The static functions, of which most have no symbol here."""
    texts = (source.read_text() for source in (_source() / "runtime").rglob("*.cc"))
    return {name for text in texts for name in re.findall(r"^static [^(=;]*?(\w+)\(", text, re.M)}


def core_classes(libcore: Path) -> Path:
    return libcore


def _sysroot(cpu: Cpu) -> Path:
    return debian.sysroot(debian.BULLSEYE, cpu.debian, PACKAGES)


def _source() -> Path:
    return debian.source(debian.BULLSEYE, "android-platform-art", _sysroot(X86_64))


def _name_natives(libart: StrippedLibrary, source: str) -> None:
    """Finds the functions behind one class's native methods, by the table that registers them."""
    listed = _NATIVE_METHOD.findall(source)
    addresses = libart.jni_table([method for _, method, _ in listed])
    for (owner, method, overload), address in zip(listed, addresses, strict=False):
        name = f"{owner}_{overload or method}"
        if found := re.search(rf"^static \w+ {name}\(([^)]*)\)", source, re.M):
            types = re.findall(r"(?:^|,)\s*(\w+)", found[1])
            libart.add_function(f"_ZN3artL{len(name)}{name}E{_mangled(types)}", address)


def _mangled(types: list[str]) -> str:
    """JNI's types as C++ mangles them: a repeated one by its place among those before it."""
    words = []
    pointers: list[str] = []
    for each in types:
        if each in _PRIMITIVES:
            words.append(_PRIMITIVES[each])
        elif each in pointers:
            words.append(f"S{2 * pointers.index(each) + 1:X}_")
        else:
            words.append(f"P{len(each) + 1}_{each}")
            pointers.append(each)
    return "".join(words)
