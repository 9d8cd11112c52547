"""Compiles our own small JNI libraries, with the NDK or else with any clang."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pytest_arthook.core import tools
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.sdk import newest_in_sdk
from pytest_arthook.toolchain import bionic, jvm
from pytest_arthook.toolchain.llvm import llvm_bin

TARGETS = {"arm64-v8a": "aarch64-linux-android", "x86_64": "x86_64-linux-android"}
TIMEOUT_S = 300
FLAGS = (
    "-shared",
    "-fPIC",
    "-g",
    "-O1",
    "-Wall",
    "-Werror",
    "-funwind-tables",
    "-fno-stack-protector",
)
# Android 5 reads only the older kind of hash table.
_LINKING = ("-fuse-ld=lld", "-Wl,--build-id=sha1,--hash-style=both,-z,max-page-size=16384")


def ndk_clang() -> Path | None:
    inside = "toolchains/llvm/prebuilt/*/bin"
    chosen = filter(None, map(os.getenv, ("ANDROID_NDK_HOME", "ANDROID_NDK_ROOT")))
    folder = next((each for root in chosen for each in Path(root).glob(inside)), None)
    folder = folder or newest_in_sdk(f"ndk/*/{inside}")
    found = shutil.which("clang", path=folder) if folder else None
    return Path(found) if found else None


def compile_library(
    sources: Sequence[Path], abi: str, out: Path, extra: Sequence[str] = ()
) -> None:
    """The library names libc.so among its needs, and whichever of its kin it imports from."""
    needs = ["-lc", "-Wl,--push-state,--as-needed", "-ldl", "-llog", "-lm", "-Wl,--pop-state"]
    compile_bare(
        sources, abi, out, [*extra, *([] if ndk_clang() else [f"-L{_stubs(abi)}"]), *needs]
    )


def compile_bare(sources: Sequence[Path], abi: str, out: Path, extra: Sequence[str] = ()) -> None:
    """The sources declare what they use of libc, so that without an NDK they need only jni.h."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as empty_headers:
        if clang := ndk_clang():
            command: list[str | Path] = [clang, f"--target={TARGETS[abi]}21"]
        else:
            # The JDK's jni.h includes this, and uses nothing from it.
            Path(empty_headers, "stdio.h").touch()
            jdk = jvm.jdk_home() / "include"
            command = [llvm_bin() / "clang", f"--target={TARGETS[abi]}", "-nostdlib"]
            command += ["-nostdlibinc", "-ffreestanding"]
            command += [f"-I{empty_headers}", f"-I{jdk}", f"-I{jdk / 'linux'}"]
        tools.run([*command, *FLAGS, *_LINKING, *extra, *sources, "-o", out], timeout_s=TIMEOUT_S)


def recipe_digest() -> str:
    """For the key of whatever is cached with a library in it."""
    return digest(str(ndk_clang()), Path(__file__), Path(bionic.__file__))


def _stubs(abi: str) -> Path:
    """Libraries to link against in place of the NDK's. An import that none has is left open."""

    def make(out: Path) -> None:
        for name, symbols in {bionic.LIBC: frozenset(), **bionic.BESIDE_LIBC}.items():
            source = out / f"{name}.c"
            source.write_text("".join(f"void {each}(void) {{}}\n" for each in sorted(symbols)))
            compile_bare([source], abi, out / name, ["-w", "-g0", f"-Wl,-soname,{name}"])

    return cached("link-stubs", digest(abi, recipe_digest()), make)
