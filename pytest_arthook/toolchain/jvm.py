"""javac, java and d8."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from pytest_arthook.core import progress, tools
from pytest_arthook.core.errors import BuildError, ToolError
from pytest_arthook.core.sdk import newest_in_sdk
from pytest_arthook.toolchain.jars import read_jar, write_jar
from pytest_arthook.toolchain.java_api import android_api, java_8_api
from pytest_arthook.toolchain.maven import maven_jars

D8 = "com.android.tools:r8:8.5.35"
# The d8 of older ones throws on a parameter with no name, which javac writes from JDK 21.
FIRST_SOUND_BUILD_TOOLS = 35
_OLD_D8_THROWS = '"String.length()"'
# Android 4.1's API, the newest android.jar that needs no SDK.
ANDROID_STUBS = "com.google.android:android:4.1.1.4"
_PLATFORM = "platforms/android-*/android.jar"
_NAMES_ANDROID = re.compile(r'(?<![\w."])(?:android|dalvik)\.[a-z]')
MIN_API = 21
TIMEOUT_S = 900
# These programs run for seconds, which the optimising JIT would only lengthen.
_QUICK_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xshare:auto")
_JDK_REMEDY = "Install a JDK, 11 or newer (Debian and Ubuntu: sudo apt-get install default-jdk)."
_D8_REMEDY = (
    f"Install the Android SDK's build-tools {FIRST_SOUND_BUILD_TOOLS} or later and set "
    "ANDROID_HOME, or give Maven the URL of Google's repository, where d8 is published."
)
# So that Maven, which takes seconds to fail, is asked once.
_old_d8_in_use: set[Path] = set()


def jdk_tool(name: str) -> Path:
    home = os.environ.get("JAVA_HOME")
    in_home = shutil.which(name, path=Path(home, "bin")) if home else None
    return Path(in_home) if in_home else tools.require(name, _JDK_REMEDY)


def java(classpath: Iterable[Path], main_class: str, arguments: Sequence[str | Path]) -> str:
    command = [jdk_tool("java"), *_QUICK_JVM, "-cp", _joined(classpath), main_class, *arguments]
    return tools.run(command, timeout_s=TIMEOUT_S)


def javac(
    sources: Iterable[Path],
    out: Path,
    classpath: Iterable[Path] = (),
    options: Sequence[str] = ("--release", "8", "-parameters"),
) -> None:
    """`-parameters` names every parameter, so that an old d8 can read the classes."""
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        # A file, as a command line is too short for many sources.
        listing = Path(scratch, "sources")
        quoted = (f'"{source.absolute().as_posix()}"' for source in sources)
        listing.write_text("\n".join(quoted), encoding="utf-8")
        command: list[str | Path] = [jdk_tool("javac"), *options]
        command += (f"-J{option}" for option in _QUICK_JVM)
        command += ["-g", "-proc:none", "-encoding", "UTF-8", "-Xlint:-options", "-d", out]
        try:
            path = _joined([out, *classpath])
            tools.run([*command, "-cp", path, f"@{listing}"], timeout_s=TIMEOUT_S)
        except tools.ToolFailed as failure:
            raise BuildError(_first_errors(failure.output)) from failure


def _first_errors(output: str) -> str:
    """A summary shows only the first line, and later errors often follow from the first."""
    lines = output.strip().splitlines()
    first = next((at for at, line in enumerate(lines) if "error: " in line), 0)
    return "javac failed: " + "\n".join(lines[first : first + tools.QUOTED_LINES])


def d8(
    inputs: Iterable[Path],
    out: Path,
    classpath: Iterable[Path],
    options: Sequence[str],
) -> None:
    """Dexes jars into the jar `out`. Debug mode keeps every line number and every probe."""
    libraries = [word for path in classpath for word in ("--classpath", path)]
    try:
        arguments: list[str | Path] = [*options, "--output", out, *libraries, *inputs]
        java([d8_jar()], "com.android.tools.r8.D8", arguments)
    except tools.ToolFailed as failure:
        errors = [line for line in failure.output.splitlines() if not line.startswith("\t")]
        first = next((at for at, line in enumerate(errors) if line.startswith("Error")), 0)
        said = "\n".join(errors[first : first + 3])
        raise BuildError(f"d8 cannot dex it: {said}{remedy(said)}") from failure


def remedy(said: str) -> str:
    """For what d8 or ASM said of a build's classes."""
    if _OLD_D8_THROWS in said:
        return f"\nThis d8 is too old for JDK 21's classes. {_D8_REMEDY}"
    is_too_new = "class file" in said and "version" in said
    return "\nBuild it for Java 17 or older (targetCompatibility in Gradle)." if is_too_new else ""


def d8_jar() -> Path:
    """The SDK's if it is new enough, else Maven's, else the SDK's all the same."""
    in_sdk = newest_in_sdk("build-tools/*/lib/d8.jar")
    version = re.search(r"\d+", in_sdk.parents[1].name) if in_sdk else None
    if in_sdk and version and int(version[0]) >= FIRST_SOUND_BUILD_TOOLS:
        return in_sdk
    if in_sdk and in_sdk in _old_d8_in_use:
        return in_sdk
    try:
        return maven_jars(D8)[0]
    except (BuildError, ToolError) as error:
        if in_sdk is None:
            raise ToolError(f"there is no d8. {_D8_REMEDY}\n{error}") from error
        progress.say(f"Maven has no newer d8, so using {in_sdk}")
        _old_d8_in_use.add(in_sdk)
        return in_sdk


def android_jar() -> Path:
    return newest_in_sdk(_PLATFORM) or maven_jars(ANDROID_STUBS)[0]


def android_jars_for(texts: Iterable[str]) -> list[Path]:
    """The current API is a large download, so Java that names nothing of Android's is spared it."""
    is_needed = not newest_in_sdk(_PLATFORM) and any(map(_NAMES_ANDROID.search, texts))
    return [*([android_api()] if is_needed else []), android_jar()]


def manifest_resources() -> Path:
    """For aapt. One from before Android 15 cannot read the resources in a current android.jar."""
    return maven_jars(ANDROID_STUBS)[0]


def jdk_home() -> Path:
    return jdk_tool("javac").resolve().parent.parent


def dex_jar(inputs: Sequence[Path], out: Path, classpath: Iterable[Path]) -> None:
    """For a class path on Android 5 and later. It keeps the inputs' resources."""
    # d8 must see the platform to desugar lambdas and default methods.
    platform = newest_in_sdk("platforms/android-*/android.jar") or java_8_api(jdk_home())
    d8(inputs, out, classpath, ("--min-api", str(MIN_API), "--lib", str(platform)))
    entries = {name: data for jar in inputs for name, data in read_jar(jar).items()}
    resources = {name: data for name, data in entries.items() if not name.endswith(".class")}
    write_jar(out, resources | read_jar(out))


def _joined(paths: Iterable[Path]) -> str:
    return os.pathsep.join(map(str, paths))
