"""The lab's part of Android's framework: plain classes as Android has them, and stand-ins."""

import zipfile
from pathlib import Path

from pytest_arthook.core.cache import cached, digest
from pytest_arthook.lab import libcore
from pytest_arthook.lab.build_sandbox import recipe
from pytest_arthook.lab.spec import Art
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_tree, write_jar
from pytest_arthook.toolchain.maven import maven_jars


def phone_jar(art: Art) -> Path:
    """Every class of that Android's framework."""
    return maven_jars(art.framework)[0]


def classes(art: Art) -> Path:
    def assemble(out: Path) -> None:
        options = ("-source", "8", "-target", "8", "-bootclasspath", str(libcore.classes()))
        jvm.javac(recipe("framework").rglob("*.java"), out / "own", options=options)
        write_jar(out / "framework.jar", _borrowed(art) | read_tree(out / "own"))

    key = digest(art.framework, recipe("framework"))
    return cached("lab-framework", key, assemble) / "framework.jar"


def _borrowed(art: Art) -> dict[str, bytes]:
    lines = recipe("framework", "borrowed.txt").read_text().splitlines()
    packages = (line.partition(":") for line in lines)
    wanted = {f"{package}/{name}" for package, _, names in packages for name in names.split()}
    with zipfile.ZipFile(phone_jar(art)) as jar:
        return {
            name: jar.read(name)
            for name in jar.namelist()
            if name.removesuffix(".class").partition("$")[0] in wanted
        }
