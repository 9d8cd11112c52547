"""Records, in a lab's image, what phones of its version have and it lacks."""

import re
import zipfile
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache
from json import dumps, loads
from pathlib import Path

from pytest_arthook.lab.build_sandbox import recipe

FILE = "etc/lacking.json"
# The framework's jar also has what is not on a phone's boot class path.
_ON_BOOT_PATH = re.compile(
    r"(android/(?!support/|test/|arch/)|com/android/(internal|okhttp|org|icu|i18n)/"
    r"|dalvik/|libcore/|javax?/).*\.class"
)


@dataclass(frozen=True)
class Lacking:
    """Names of classes have slashes."""

    classes: list[str]
    # For each class that has a stand-in, the names in a phone's that are not in the stand-in.
    members: dict[str, list[str]]
    # ART's static functions, whose symbols are stripped.
    functions: list[str]
    # Not lacking: the packages of java.* that Android has at all.
    java_packages: list[str]


def write_inventory(
    root: Path, phone_jar: Path, lab_jars: Iterable[Path], functions: Iterable[str]
) -> None:
    sources = recipe("framework").rglob("*.java")
    stand_ins = {
        each.relative_to(recipe("framework")).with_suffix("").as_posix() for each in sources
    }
    present: set[str] = set()
    members = {}
    with zipfile.ZipFile(phone_jar) as phone:
        on_phones = set(filter(_ON_BOOT_PATH.fullmatch, phone.namelist()))
        for path in lab_jars:
            with zipfile.ZipFile(path) as lab:
                present.update(lab.namelist())
                for entry in on_phones.intersection(lab.namelist()):
                    if (name := entry.removesuffix(".class")).partition("$")[0] in stand_ins:
                        members[name] = sorted(_names(phone.read(entry)) - _names(lab.read(entry)))
    lacking = Lacking(
        classes=sorted(entry.removesuffix(".class") for entry in on_phones - present),
        members=members,
        functions=sorted(functions),
        java_packages=sorted({e.rpartition("/")[0] for e in present if e.startswith("java/")}),
    )
    (root / FILE).write_text(dumps(asdict(lacking)))


@cache
def lacking_in(root: Path) -> Lacking:
    return Lacking(**loads((root / FILE).read_text()))


def _names(class_file: bytes) -> set[str]:
    """The texts of its constant pool that could name a member: a tag, a length, and letters."""
    found = re.findall(rb"(?=\x01\x00(.)([\w$]+))", class_file, re.S)
    return {text[: length[0]].decode() for length, text in found if len(text) >= length[0]}
