"""The rest of Android's framework, from a published build, for a user's code that names it.

It is not in a lab's image, as every process would be slower to start.
"""

import re
import zipfile
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.lab.framework import phone_jar
from pytest_arthook.lab.image import image
from pytest_arthook.lab.inventory import lacking_in
from pytest_arthook.lab.libcore import DEX_OPTIONS
from pytest_arthook.lab.spec import LabSpec
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_jar, write_jar
from pytest_arthook.toolchain.java_api import java_8_api

# Annotations are gone by the time that code runs, and ICU needs data files.
_TAKEN = re.compile(r"android/(?!annotation/|icu/)|com/android/(internal|org/conscrypt)/")
# As a class file links to a class, or as a string names one.
_NAME = re.compile(rb"(?:android|com[./]android)[./][\w./$]+")


def rest_of_framework(spec: LabSpec, jars: Sequence[Path]) -> tuple[Path, ...]:
    """Jars for the boot class path, or none if these jars name nothing that the lab lacks.

    The first is the user's own code, whose stand-ins come before Android's classes.
    """
    if not (named := {name for jar in jars for name in _named_in(jar)}):
        return ()
    lacking = _lacking(image(spec))
    stand_ins = lacking & _classes_in(jars[0])
    if lacking.isdisjoint(named - stand_ins):
        return ()
    rest = _dexed(_key(spec, lacking), lambda: phone_jar(spec.art), lacking)
    return (
        (_dexed(digest(str(jars[0]), spec.name), lambda: jars[0], stand_ins), rest)
        if stand_ins
        else (rest,)
    )


def _dexed(key: str, jar: Callable[[], Path], names: frozenset[str]) -> Path:
    def make(out: Path) -> None:
        progress.say(f"dexing {len(names):,} of Android's classes for the lab, once")
        given, dexed = out / "given.jar", out / "dex.zip"
        with zipfile.ZipFile(jar()) as archive:
            # d8 takes no inner class without its outer one, for which the lab may have a stand-in.
            whole = (f"{name}.class" for name in names if name.partition("$")[0] in names)
            write_jar(given, {name: archive.read(name) for name in whole})
        jvm.d8([given], dexed, [], (*DEX_OPTIONS, "--lib", str(java_8_api(jvm.jdk_home()))))
        write_jar(out / "framework-rest.jar", read_jar(dexed))
        for each in (given, dexed):
            each.unlink()

    return cached("lab-framework", key, make) / "framework-rest.jar"


@cache
def _classes_in(jar: Path) -> frozenset[str]:
    return frozenset(name.removesuffix(".class") for name in read_jar(jar))


@cache
def _key(spec: LabSpec, lacking: frozenset[str]) -> str:
    return digest(spec.art.framework, *DEX_OPTIONS, " ".join(sorted(lacking)))


@cache
def _lacking(root: Path) -> frozenset[str]:
    return frozenset(filter(_TAKEN.match, lacking_in(root).classes))


@cache
def _named_in(jar: Path) -> frozenset[str]:
    """The jar is a cache entry, so never changes."""
    names = (name for content in read_jar(jar).values() for name in _NAME.findall(content))
    return frozenset(name.decode().replace(".", "/") for name in names)
