"""Compiles our own small JNI libraries: with the NDK for phones, and with any clang for the lab."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pytest_arthook.core import tools
from pytest_arthook.core.sdk import newest_in_sdk
from pytest_arthook.toolchain import jvm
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
_LINKING = ("-fuse-ld=lld", "-Wl,--build-id=sha1,-z,max-page-size=16384")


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
    """The sources declare what they use of libc, so that without an NDK they need only jni.h."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as empty_headers:
        if clang := ndk_clang():
            command: list[str | Path] = [clang, f"--target={TARGETS[abi]}21"]
        else:
            # The JDK's jni.h includes this, and uses nothing from it.
            Path(empty_headers, "stdio.h").touch()
            jdk = jvm.jdk_home() / "include"
            command = [
                llvm_bin() / "clang",
                f"--target={TARGETS[abi]}",
                "-nostdlib",
                "-nostdlibinc",
            ]
            command += ["-ffreestanding", f"-I{empty_headers}", f"-I{jdk}", f"-I{jdk / 'linux'}"]
        tools.run([*command, *FLAGS, *_LINKING, *extra, *sources, "-o", out], timeout_s=TIMEOUT_S)
