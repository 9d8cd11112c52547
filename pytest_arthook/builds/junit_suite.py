"""Makes a program of a user's JUnit tests: source files, folders and jars."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from pytest_arthook.builds import generated
from pytest_arthook.builds.archives import classes_in
from pytest_arthook.builds.build import Build
from pytest_arthook.builds.programs import Program, agent_program, compile_texts, read_source
from pytest_arthook.builds.users_program import UsersProgram
from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import BuildError, UsageError
from pytest_arthook.core.resources import device_app
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_jar, read_tree, write_jar
from pytest_arthook.toolchain.maven import maven_jars

JUNIT = "junit:junit:4.13.2"
# It also runs what older compilers made.
KOTLIN = "org.jetbrains.kotlin:kotlin-stdlib:2.0.21"
MAX_FILES = 10_000
LAYOUT_VERSION = "1"
# These two are as in PlainRun.java.
_CLASS_LIST, _SURELY = "arthook-classes.txt", "!"
_ARCHIVES = (".jar", ".aar")
_USES_JUNIT = re.compile(rb"Lorg/junit/(Test|runner/RunWith);|junit/framework/TestCase")
# A jar of tests can hold what they run on.
_RUNTIMES = ("kotlin/", "kotlinx/", "org/jetbrains/", "org/hamcrest/", "androidx/")
_BROUGHT_BY_US = ("org/junit/", "junit/", "arthook/Race")
_KOTLIN_MARK = "kotlin/jvm/internal/Intrinsics"


def junit_program() -> Program:
    """JUnit, our listeners, and stand-ins for AndroidX's runner."""

    def make(out: Path) -> None:
        progress.say("dexing JUnit")
        needs = [agent_program().classes, *maven_jars(JUNIT)]
        jvm.javac(sources.rglob("*.java"), out / "classes", [*needs, jvm.android_jar()])
        entries = {name: data for jar in needs[1:] for name, data in read_jar(jar).items()}
        classes = {name: data for name, data in entries.items() if name.endswith(".class")}
        write_jar(out / "classes.jar", classes | read_tree(out / "classes"))
        jvm.dex_jar([out / "classes.jar"], out / "program.jar", needs[:1])

    sources = device_app("junit")
    return Program(cached("programs", digest(JUNIT, sources, agent_program().folder.name), make))


def compile_tests(paths: Sequence[Path], build: Build) -> UsersProgram:
    def make(out: Path) -> None:
        own, libraries = _sorted_classes(compiled)
        write_jar(out / "libraries.jar", libraries)
        if texts:
            progress.say(f"compiling the tests against {build.id}")
            write_jar(out / "given.jar", own)
            needs = [agent_program().classes, *(x.classes for x in ours), build.classes]
            needs += [out / "given.jar", out / "libraries.jar"]
            compile_texts(texts, out / "compiled.jar", needs)
            own |= read_jar(out / "compiled.jar")
        listed = list(_class_list(own))
        if not any(name.endswith(".class") for name in own):
            raise no_tests(paths)
        write_jar(out / "classes.jar", {**own, _CLASS_LIST: "\n".join(listed).encode()})

    files = _files_in(paths)
    texts = [(each.name, read_source(each)) for each in files if each.suffix == ".java"]
    compiled = [each for each in files if each.suffix != ".java"]
    words = (word for pair in texts for word in pair)
    is_generated = any(f"import {generated.PACKAGE}." in text for _, text in texts)
    ours = [junit_program()]
    ours += [generated.steps_program(), build.adapter_program()] if is_generated else []
    names = [*(each.folder.name for each in ours), build.folder.name]
    folder = cached("tests", digest(LAYOUT_VERSION, *names, *words, *compiled), make)
    needs = (*ours, *_libraries(folder, build))
    return UsersProgram(folder / "classes.jar", needs, is_generated=is_generated)


def class_names(program: UsersProgram) -> list[str]:
    """The agent knows each by its place here."""
    return [x.lstrip(_SURELY) for x in read_jar(program.classes)[_CLASS_LIST].decode().splitlines()]


def no_tests(paths: Iterable[Path]) -> UsageError:
    return UsageError(f"there is no JUnit 4 test in {', '.join(map(str, paths))}")


def _files_in(paths: Sequence[Path]) -> list[Path]:
    files: set[Path] = set()
    for path in paths:
        if not path.exists():
            raise UsageError(f"there is no file or folder {path}")
        if not path.is_dir() and path.suffix.lower() not in (".java", ".kt", *_ARCHIVES):
            raise UsageError(f"{path} is no Java source file, folder or jar")
        for file in path.rglob("*") if path.is_dir() else [path]:
            name = file.relative_to(path if path.is_dir() else path.parent)
            # Such as macOS's `._Test.java`, or a repository's own files.
            if any(part.startswith(".") for part in name.parts) or not file.is_file():
                continue
            if file.suffix == ".kt":
                raise UsageError(f"{file} is Kotlin; compile it, and give the jar or its classes")
            if file.suffix.lower() in (".java", ".class", *_ARCHIVES):
                files.add(file.resolve())
            if len(files) > MAX_FILES:
                raise UsageError(f"{path} has over {MAX_FILES:,} files of tests")
    return sorted(files)


def _sorted_classes(files: Sequence[Path]) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The tests' own, and those that they only use, which get no probes."""
    own = dict(_named_class(file) for file in files if file.suffix == ".class")
    libraries: dict[str, bytes] = {}
    for jar in (file for file in files if file.suffix != ".class"):
        entries = {k: v for k, v in classes_in(jar).items() if not k.startswith(_BROUGHT_BY_US)}
        inside = {name: data for name, data in entries.items() if not name.startswith(_RUNTIMES)}
        if any(map(_USES_JUNIT.search, inside.values())):
            own |= inside
        libraries |= {name: data for name, data in entries.items() if name not in own}
    return own, libraries


def _named_class(file: Path) -> tuple[str, bytes]:
    """Its name in a jar is the end of its path that it has among its own constants."""
    content, parts = file.read_bytes(), file.with_suffix("").parts
    for name in ("/".join(parts[at:]) for at in range(len(parts))):
        if _as_constant(name) in content:
            return f"{name}.class", content
    raise UsageError(f"{file} is no class file, or is not in the folder of its package")


def _as_constant(name: str) -> bytes:
    return b"\x01" + len(name.encode()).to_bytes(2, "big") + name.encode()


def _class_list(entries: Mapping[str, bytes]) -> Iterator[str]:
    """A class that names one with tests may inherit them, so must not fail to load in silence."""
    classes = {k.removesuffix(".class"): v for k, v in entries.items() if k.endswith(".class")}
    sure = new = {name for name, content in classes.items() if _USES_JUNIT.search(content)}
    while new:
        naming = re.compile(b"|".join(re.escape(_as_constant(name)) for name in new))
        new = {x for x in classes.keys() - sure if "$" not in x and naming.search(classes[x])}
        sure = sure | new
    return (f"{_SURELY if x in sure else ''}{x.replace('/', '.')}" for x in sorted(classes))


def _libraries(folder: Path, build: Build) -> Iterator[Program]:
    """With Kotlin's runtime, if the tests need it and nothing has it."""
    given = read_jar(folder / "libraries.jar")
    if any(name.endswith(".class") for name in given):
        yield _dexed(folder / "libraries.jar")
    has_runtime = f"{_KOTLIN_MARK}.class" in given or _KOTLIN_MARK.replace("/", ".") in build.names
    users = (*read_jar(folder / "classes.jar").values(), *given.values())
    if not has_runtime and any(b"kotlin/" in each for each in users):
        yield _dexed(maven_jars(KOTLIN)[0])


def _dexed(jar: Path) -> Program:
    def make(out: Path) -> None:
        progress.say("dexing the tests' libraries")
        write_jar(out / "classes.jar", classes_in(jar))
        try:
            jvm.dex_jar([out / "classes.jar"], out / "program.jar", [junit_program().classes])
        except BuildError as error:
            raise BuildError(f"a jar that the tests use cannot run on Android: {error}") from None

    return Program(cached("programs", digest("library", jar), make))
