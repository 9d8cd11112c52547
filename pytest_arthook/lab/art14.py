"""Compiles Android 14's ART, with its JIT and dex2oat, from Debian 13's source."""

import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.lab import debian
from pytest_arthook.lab.build_sandbox import make, recipe, work
from pytest_arthook.lab.cpus import ARM64, Cpu
from pytest_arthook.lab.spec import ART_14
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_jar, read_tree, write_jar
from pytest_arthook.toolchain.maven import maven_jars

PACKAGES = (
    "android-libboringssl-dev android-liblog-dev android-libnativehelper-dev libc++-17-dev "
    "libc6-dev libcap-dev libexpat1-dev libgcc-14-dev libicu-dev liblz4-dev libtinyxml2-dev "
    "zlib1g-dev"
)
MINUTES = "10 to 25"
JAVASSIST = "org.javassist:javassist:3.30.2-GA"
COMPILE_TIMEOUT_S = 3 * 3600
REPORT_EVERY_S = 30


def inputs(cpu: Cpu) -> dict[str, Path]:
    return {
        "sysroot": _sysroot(cpu),
        "art": _source("android-platform-art"),
        "tools": _source("android-platform-tools"),
        "compiled": _compiled(cpu),
    }


def add_art(cpu: Cpu, root: Path, apex: Path) -> None:
    shutil.copytree(_compiled(cpu) / "lib", apex / "lib64", dirs_exist_ok=True)
    shutil.copy(_compiled(cpu) / "bin/dex2oat64", apex / "bin")
    (apex / "lib64/libc++.so").rename(root / "system/lib64/libc++.so")
    Path(shutil.copy(recipe("art14", "dex2oat"), root / "system/bin")).chmod(0o755)
    (root / "system/bin/dex2oat64").symlink_to("dex2oat")


def unnamed_functions() -> set[str]:
    """None: this libart has its whole symbol table."""
    return set()


def core_classes(libcore: Path) -> Path:
    """A jar of libcore 10, reshaped to what this ART expects of its core classes."""

    def port(out: Path) -> None:
        javassist, art = maven_jars(JAVASSIST), _source("android-platform-art")
        jvm.javac([program], out / "tool", javassist, ("--release", "11"))
        jvm.java([out / "tool", *javassist], "Port", [art, libcore, out / "changed"])
        write_jar(out / "classes.jar", read_jar(libcore) | read_tree(out / "changed"))

    program = recipe("art14", "Port.java")
    return cached("libcore", digest(program, libcore), port) / "classes.jar"


def _sysroot(cpu: Cpu) -> Path:
    return debian.sysroot(debian.TRIXIE, cpu.debian, PACKAGES)


def _source(package: str) -> Path:
    return debian.source(debian.TRIXIE, package, debian.common_root())


def _compiled(cpu: Cpu) -> Path:
    """A folder with lib/ and bin/. Only a change to these files compiles ART again."""
    names = ("prepare.sh", "art.mk", "libcxx.mk", "runtime_headers.h", "compiler_headers.h")
    key = digest(cpu.abi, *(recipe("art14", name) for name in names))
    return cached("art14", key, lambda out: _compile(cpu, out), resume=True)


def _compile(cpu: Cpu, out: Path) -> None:
    sources = {
        "source": _source("android-platform-art"),
        "tools": _source("android-platform-tools"),
        "sysroot": _sysroot(cpu),
        **({"vixl": _source("vixl")} if cpu is ARM64 else {}),
    }
    variables = [f"TRIPLE={cpu.triple}", f"DEB_HOST_ARCH={cpu.debian}"]
    variables.append(f"INTERPRETER={ART_14.apex}/lib64/{cpu.loader}")
    progress.say(f"lab: compiling ART 14 for {cpu.abi}; if interrupted, it resumes next time")
    work(["sh", "../src/art14/prepare.sh"], out, sources)
    make("art14/art.mk", out, sources, *variables, "-B", "generated")
    with _estimates(out):
        make("art14/art.mk", out, sources, *variables, "programs", timeout_s=COMPILE_TIMEOUT_S)
    work(["sh", "-c", "rm prepared && ls -A | grep -vxE 'lib|bin' | xargs rm -r"], out, {})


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
