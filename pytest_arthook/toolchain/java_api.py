"""Java 8's API as a jar that any d8 can read, whatever the JDK."""

import zipfile
from pathlib import Path

from pytest_arthook.core.cache import cached
from pytest_arthook.core.errors import ToolError
from pytest_arthook.toolchain.jars import write_jar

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
                    data = archive.read(path)
                    classes[f"{name}.class"] = data[:6] + _JAVA_8_CLASS_VERSION + data[8:]
        write_jar(out / "java-8.jar", classes)

    if not (signatures := jdk / "lib/ct.sym").is_file():
        raise ToolError(f"there is no {signatures}. Set JAVA_HOME to a JDK, 11 or newer.")
    return cached("java-api", "8", make) / "java-8.jar"
