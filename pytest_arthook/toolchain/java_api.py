"""Java 8's API and Android's, as jars that any d8 and any JDK can read."""

import re
import zipfile
from pathlib import Path

from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import ToolError
from pytest_arthook.toolchain.jars import write_jar
from pytest_arthook.toolchain.maven import maven_jars

# All of Android 14's framework, as Maven has no plain android.jar past Android 4.1.
CURRENT_ANDROID = "org.robolectric:android-all:14-robolectric-10818077"
_JAVA_8_CLASS_VERSION = (52).to_bytes(2, "big")


def java_8_api(jdk: Path) -> Path:
    """From the signatures behind `javac --release 8`, which carry the JDK's own class version."""

    def make(out: Path) -> None:
        classes = {}
        with zipfile.ZipFile(signatures) as archive:
            for path in archive.namelist():
                releases, *folders = path.removesuffix(".sig").split("/")
                if path.endswith(".sig") and "8" in releases:
                    # From JDK 12, a module's name comes first.
                    name = "/".join(folders[1:] if "." in folders[0] else folders)
                    classes[f"{name}.class"] = _as_java_8(archive.read(path))
        write_jar(out / "java-8.jar", classes)

    if not (signatures := jdk / "lib/ct.sym").is_file():
        raise ToolError(f"there is no {signatures}. Set JAVA_HOME to a JDK, 11 or newer.")
    return cached("java-api", "8", make) / "java-8.jar"


def android_api() -> Path:
    """For compiling against, where there is no SDK."""

    def make(out: Path) -> None:
        with zipfile.ZipFile(maven_jars(CURRENT_ANDROID)[0]) as archive:
            names = filter(re.compile(r"(android|dalvik)/.*\.class").fullmatch, archive.namelist())
            write_jar(out / "android.jar", {x: _as_java_8(archive.read(x)) for x in names})

    return cached("java-api", digest(CURRENT_ANDROID), make) / "android.jar"


def _as_java_8(class_file: bytes) -> bytes:
    return class_file[:6] + _JAVA_8_CLASS_VERSION + class_file[8:]
