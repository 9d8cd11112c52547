"""The rest of Android's framework, from a published build, for a user's code that names it.

It is not in a lab's image, as every process would be slower to start.
"""

import re
import zipfile
from collections.abc import Iterable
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
_TAKEN = re.compile(r"android/(?!annotation/|icu/)|com/android/internal/")
# As a class file links to a class, or as a string names one.
_NAME = re.compile(rb"(?:android|com[./]android[./]internal)[./][\w./$]+")


def rest_of_framework(spec: LabSpec, jars: Iterable[Path]) -> Path | None:
    """A jar for the boot class path, or None if these jars name none of its classes."""

    def make(out: Path) -> None:
        progress.say(f"dexing Android {spec.art.version}'s framework, once; this takes a minute")
        given = out / "given.jar"
        with zipfile.ZipFile(phone_jar(spec.art)) as phone:
            write_jar(given, {f"{name}.class": phone.read(f"{name}.class") for name in lacking})
        options = (*DEX_OPTIONS, "--lib", str(java_8_api(jvm.jdk_home())))
        jvm.d8([given], out / "dex.zip", [], options)
        write_jar(out / "framework-rest.jar", read_jar(out / "dex.zip"))
        for each in (given, out / "dex.zip"):
            each.unlink()

    if not (named := {name for jar in jars for name in _named_in(jar)}):
        return None
    if (lacking := _lacking(image(spec))).isdisjoint(named):
        return None
    return cached("lab-framework", _key(spec, lacking), make) / "framework-rest.jar"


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
