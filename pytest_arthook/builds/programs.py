"""Our Java and the user's, compiled and dexed: the agent, victims, scenarios and mains."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import BuildError
from pytest_arthook.core.resources import device_app
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_jar, read_tree, write_jar

_COMMENT = re.compile(r"//.*|/\*[\s\S]*?\*/")
_PACKAGE = re.compile(r"\bpackage\s+([\w.]+)\s*;")


@dataclass(frozen=True)
class Program:
    folder: Path

    @property
    def classes(self) -> Path:
        return self.folder / "classes.jar"

    @property
    def jar(self) -> Path:
        """Dexed, for a class path."""
        return self.folder / "program.jar"

    @property
    def dex(self) -> Path:
        return self.folder / "classes.dex"


def read_source(path: Path) -> str:
    """javac takes no byte order mark, and Windows editors write one."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BuildError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError:
        raise BuildError(f"{path} is not UTF-8; save it as UTF-8") from None


def java_class_name(source: Path) -> str:
    package = _PACKAGE.search(_COMMENT.sub("", read_source(source)))
    return f"{package[1]}.{source.stem}" if package else source.stem


def agent_program() -> Program:
    def make(out: Path) -> None:
        jvm.javac(agent.rglob("*.java"), out / "classes")
        write_jar(out / "classes.jar", read_tree(out / "classes"))
        # The stand-ins for the platform are for javac alone.
        write_jar(
            out / "own.jar",
            {n: d for n, d in read_jar(out / "classes.jar").items() if n[:8] == "arthook/"},
        )
        _dex(out / "own.jar", out, [out / "classes.jar"])

    agent = device_app("agent")
    return Program(cached("programs", _agent_key(), make))


@cache
def _agent_key() -> str:
    return digest(device_app("agent"))


def compile_program(sources: Sequence[Path], against: Path | None = None) -> Program:
    """`against` is the class jar of a build."""
    texts = [(source.name, read_source(source)) for source in sources]
    return program_of(texts, against, is_ours=all(x.is_relative_to(device_app()) for x in sources))


def program_of(
    texts: Sequence[tuple[str, str]], against: Path | None = None, *, is_ours: bool = False
) -> Program:
    """Each is a file's name and its Java."""

    def make(out: Path) -> None:
        classpath = [agent_program().classes, *([against] if against else [])]
        compile_texts(texts, out / "classes.jar", classpath, is_ours=is_ours)
        _dex(out / "classes.jar", out, classpath)

    needs = (agent_program().folder.name, against.parent.name if against else "")
    return Program(
        cached("programs", digest(*needs, *(word for pair in texts for word in pair)), make)
    )


def compile_texts(
    texts: Sequence[tuple[str, str]], jar: Path, classpath: Sequence[Path], *, is_ours: bool = False
) -> None:
    """Each is a file's name and its Java. Ours needs no more than the oldest Android's API."""
    scratch = jar.with_suffix(".work")
    files = [scratch / str(number) / name for number, (name, _) in enumerate(texts)]
    for file, (name, text) in zip(files, texts, strict=True):
        if not name.endswith(".java"):
            raise BuildError(f"{name} is not a Java source file")
        file.parent.mkdir(parents=True)
        file.write_text(text, encoding="utf-8")
    try:
        platform = jvm.android_jars_for([] if is_ours else (text for _, text in texts))
        _javac(files, scratch / "classes", [*classpath, *platform])
    except BuildError as error:
        raise BuildError(re.sub(rf"{re.escape(str(scratch))}.\d+.", "", str(error))) from None
    write_jar(jar, read_tree(scratch / "classes"))
    shutil.rmtree(scratch)


def _javac(files: Sequence[Path], out: Path, classpath: Sequence[Path]) -> None:
    """As Java 8 if it can be, as 11's API links some calls to methods that older Androids lack."""
    try:
        jvm.javac(files, out, classpath)
    except BuildError as error:
        try:
            jvm.javac(files, out, classpath, ("--release", "11", "-parameters"))
        except BuildError:
            raise error from None


def _dex(classes: Path, out: Path, classpath: Sequence[Path]) -> None:
    jvm.dex_jar([classes], out / "program.jar", classpath)
    (out / "classes.dex").write_bytes(read_jar(out / "program.jar")["classes.dex"])
