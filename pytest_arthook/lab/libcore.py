"""Builds Android 10's class library, in Java and in C, from Debian 13's source."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.lab import debian
from pytest_arthook.lab.build_sandbox import make, recipe, work
from pytest_arthook.lab.cpus import Cpu
from pytest_arthook.lab.spec import Art
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_jar, read_tree, write_jar

# A platform build keeps java.* as it is, but still has its lambdas desugared.
DEX_OPTIONS = ("--release", "--min-api", "29", "--android-platform-build")


def source() -> Path:
    def prepare(out: Path) -> None:
        pristine = debian.source(debian.TRIXIE, "android-platform-libcore", debian.common_root())
        work(["sh", "../src/libcore/prepare.sh"], out, {"source": pristine})

    return cached("libcore", _source_key(), prepare)


def classes() -> Path:
    """A jar of libcore's class files and resources."""

    def compile_java(out: Path) -> None:
        root = source()
        progress.say("lab: compiling libcore")
        sources = [root / name for name in (root / "sources.txt").read_text().split()]
        options = ("-nowarn", "-source", "8", "-target", "8", "-bootclasspath", str(out))
        jvm.javac(sources, out / "classes", [_icu4j()], options)
        entries = read_tree(out / "classes") | read_tree(root / "ojluni/src/main/resources")
        write_jar(
            out / "classes.jar", entries | read_tree(root / "luni/src/main/java", "*.properties")
        )
        shutil.rmtree(out / "classes")

    return cached("libcore", digest("classes", _source_key()), compile_java) / "classes.jar"


def boot_jar(class_jar: Path) -> Path:
    """The jar, dexed for the boot class path, with its resources."""

    def dex(out: Path) -> None:
        progress.say(f"lab: dexing {class_jar.name}")
        jvm.d8([class_jar], out / "dex.zip", [classes(), _icu4j()], DEX_OPTIONS)
        kept = {
            name: data for name, data in read_jar(class_jar).items() if not name.endswith(".class")
        }
        write_jar(out / "boot.jar", kept | read_jar(out / "dex.zip"))
        (out / "dex.zip").unlink()

    return cached("libcore", digest(class_jar, *DEX_OPTIONS), dex) / "boot.jar"


def icu4j_boot_jar() -> Path:
    return boot_jar(_icu4j())


def jni_libraries(art: Art, cpu: Cpu, inputs: Mapping[str, Path]) -> Path:
    """`inputs` are the folders that the recipe's release.mk compiles against."""

    def compile_c(out: Path) -> None:
        every = {**inputs, "libcore": source()}
        progress.say(f"lab: compiling libcore's native code for ART {art.version} on {cpu.abi}")
        variables = (f"TRIPLE={cpu.triple}", f"ISA={cpu.isa}", f"ART={art.recipe}")
        make("libcore/jni.mk", out, every, *variables)

    key = digest(art.recipe, cpu.abi, recipe("libcore"), recipe(art.recipe, "release.mk"))
    return cached("libcore", key, compile_c) / "lib"


def _source_key() -> str:
    return digest(recipe("libcore", "prepare.sh"))


def _icu4j() -> Path:
    return (debian.common_root() / "usr/share/java/icu4j.jar").resolve()
