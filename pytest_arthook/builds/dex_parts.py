"""A build's dex files. They run as they ship, and class files made from them take the probes."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import BuildError
from pytest_arthook.core.resources import device_app
from pytest_arthook.core.tools import ToolFailed
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_jar
from pytest_arthook.toolchain.maven import maven_jars

DEX2JAR = "de.femtopedia.dex2jar:dex-translator:2.4.22"
_TRANSLATOR = device_app("translator")
# They fill most APKs, and no sweep pauses in them.
_LIBRARIES = ("kotlin/", "kotlinx/", "androidx/", "android/support/")


@dataclass(frozen=True)
class DexParts:
    """Those in an unpacked build's folder. Classes are named as in a jar."""

    folder: Path

    @cached_property
    def files(self) -> list[Path]:
        return sorted(self.folder.glob("dex/*.dex"), key=lambda each: int(each.stem))

    @cached_property
    def classes(self) -> set[str]:
        return self._listed("classes")

    @cached_property
    def untranslated(self) -> set[str]:
        """Their class files are fit only to compile against."""
        return self._listed("untranslated")

    @cached_property
    def worth_probing(self) -> set[str]:
        return {name for name in self.classes if not name.startswith(_LIBRARIES)}

    def write(self, dexes: Sequence[bytes], classes: set[str], untranslated: set[str]) -> None:
        (self.folder / "dex").mkdir()
        for number, content in enumerate(dexes):
            (self.folder / f"dex/{number}.dex").write_bytes(content)
        for name, listed in (("classes", classes), ("untranslated", untranslated)):
            (self.folder / f"dex/{name}.txt").write_text("\n".join(listed), encoding="utf-8")

    def after(self, dexed: Mapping[str, bytes]) -> dict[str, bytes]:
        """A jar's entries with these files added last, so that the jar's own classes count."""
        taken = sum(name.startswith("classes") and name.endswith(".dex") for name in dexed)
        return dict(dexed) | {
            f"classes{number if number > 1 else ''}.dex": file.read_bytes()
            for number, file in enumerate(self.files, taken + 1)
        }

    def _listed(self, name: str) -> set[str]:
        file = self.folder / f"dex/{name}.txt"
        return set(file.read_text(encoding="utf-8").splitlines()) if self.files else set()


def translate(part: Path, dexes: Sequence[bytes]) -> tuple[dict[str, bytes], set[str]]:
    """Their classes, and the names of those in which a method could not be translated."""
    progress.say(f"reading the dex of {part.name}")
    dex2jar = maven_jars(DEX2JAR)
    tool = cached(
        "translator",
        digest(DEX2JAR, _TRANSLATOR),
        lambda out: jvm.javac(_TRANSLATOR.glob("*.java"), out, dex2jar),
    )
    with tempfile.TemporaryDirectory() as scratch:
        failed = Path(scratch, "failed.txt")
        files = [Path(scratch, f"{number}.dex") for number in range(len(dexes))]
        for file, content in zip(files, dexes, strict=True):
            file.write_bytes(content)
        pairs = [each for file in files for each in (file, file.with_suffix(".jar"))]
        try:
            jvm.java([tool, *dex2jar], "Translator", [failed, *pairs])
        except ToolFailed as failure:
            said = failure.output.strip().partition("\n")[0][:300]
            raise BuildError(f"cannot read the dex of {part}: {said}") from failure
        jars = (read_jar(file.with_suffix(".jar")) for file in reversed(files))
        classes = {name: content for jar in jars for name, content in jar.items()}
        return classes, set(failed.read_text(encoding="utf-8").splitlines())
