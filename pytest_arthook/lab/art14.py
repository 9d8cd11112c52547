"""Compiles Android 14's ART from Debian 13's source."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.lab import debian
from pytest_arthook.lab.cpus import X86_64, Cpu
from pytest_arthook.lab.workshop import make, recipe, work
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_jar, read_tree, write_jar
from pytest_arthook.toolchain.maven import maven_jars

PACKAGES = " ".join(
    [
        "android-libbase-dev android-liblog-dev android-libnativehelper-dev",
        "android-libziparchive-dev android-libboringssl-dev android-libbacktrace-dev",
        "android-libcutils-dev android-platform-system-core-headers android-libart libicu-dev",
        "libexpat1-dev zlib1g-dev libcap-dev libtinyxml2-dev liblz4-dev libstdc++-12-dev libc6-dev",
    ]
)
JAVASSIST = "org.javassist:javassist:3.30.2-GA"
COMPILE_TIMEOUT_S = 3 * 3600
REPORT_EVERY_S = 30


def sysroot(cpu: Cpu) -> Path:
    return debian.sysroot(debian.TRIXIE, cpu.debian, PACKAGES)


def source() -> Path:
    return debian.source(debian.TRIXIE, "android-platform-art", sysroot(X86_64))


def libraries(cpu: Cpu) -> Path:
    """A folder with libart.so and, on x86_64, libart-compiler.so, both with their symbols."""
    files = (recipe("art14", name) for name in ("prepare.sh", "common.h", "libart.mk"))
    key = digest(cpu.abi, *files)
    return cached("art14", key, lambda out: _compile(cpu, out), resume=True) / "lib"


def ported(libcore: Path) -> Path:
    """A jar of libcore 10, reshaped to what this ART expects of its core classes."""

    def port(out: Path) -> None:
        javassist = maven_jars(JAVASSIST)
        jvm.javac([program], out / "tool", javassist, ("--release", "11"))
        jvm.java([out / "tool", *javassist], "Port", [source(), libcore, out / "changed"])
        write_jar(out / "classes.jar", read_jar(libcore) | read_tree(out / "changed"))

    program = recipe("art14", "Port.java")
    return cached("libcore", digest(program, libcore), port) / "classes.jar"


def _compile(cpu: Cpu, out: Path) -> None:
    inputs = {"source": source(), "sysroot": sysroot(cpu)}
    variables = (f"TRIPLE={cpu.triple}", f"DEB_HOST_ARCH={cpu.debian}")
    progress.say(f"lab: compiling ART 14 for {cpu.abi}; if interrupted, it resumes next time")
    work(["sh", "../src/art14/prepare.sh"], out, inputs)
    make("art14/libart.mk", out, inputs, *variables, "-B", "generated")
    with _estimates(out):
        make("art14/libart.mk", out, inputs, *variables, "libraries", timeout_s=COMPILE_TIMEOUT_S)


@contextmanager
def _estimates(out: Path) -> Iterator[None]:
    def count() -> int:
        return sum(1 for _ in out.rglob("*.o"))

    def report() -> None:
        while not finished.wait(REPORT_EVERY_S):
            if (done := min(count(), total)) > resumed_at:
                minutes = (time.monotonic() - start) / (done - resumed_at) * (total - done) / 60
                progress.say(f"lab: {done} of {total} files, about {minutes:.0f} min to go")

    total, resumed_at, start = int((out / "object-count").read_text()), count(), time.monotonic()
    finished = threading.Event()
    threading.Thread(target=report, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
