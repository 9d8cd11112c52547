"""The Java that generated cases run on, and their classes."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pytest_arthook.builds.programs import Program, agent_program, compile_program, compile_texts
from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.resources import device_app
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_jar, write_jar

# What a test that the scenario printed imports.
PACKAGE = "arthook.generated"
# Named as a library, so that it goes wherever a build's libraries go. As in Families.java.
_AS_LIBRARY = "libarthook-generated.so"


def steps_program() -> Program:
    return compile_program(sorted(device_app("generated").rglob("*.java")))


def generated_dex(texts: Sequence[tuple[str, str]]) -> Path:
    """Each is a file's name and its Java."""

    def make(out: Path) -> None:
        progress.say("compiling generated classes")
        classes, dexed = out / "classes.jar", out / "dexed.jar"
        needs = [agent_program().classes, steps_program().classes]
        compile_texts(texts, classes, needs, is_ours=True)
        dex_with_default_methods([classes], dexed, needs)
        (out / _AS_LIBRARY).write_bytes(read_jar(dexed)["classes.dex"])
        classes.unlink()
        dexed.unlink()

    # Not of the whole agent, which these classes never name.
    key = digest(device_app("generated"), *(word for pair in texts for word in pair))
    return cached("generated", key, make) / _AS_LIBRARY


def dex_with_default_methods(inputs: Sequence[Path], out: Path, classpath: Iterable[Path]) -> None:
    """For Android 8 and later. For older ones, d8 moves the methods of interfaces into classes."""
    jvm.d8(inputs, out, classpath, ("--min-api", "26"))
    kept = {k: v for jar in inputs for k, v in read_jar(jar).items() if not k.endswith(".class")}
    write_jar(out, kept | read_jar(out))
