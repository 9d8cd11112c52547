"""Android 10's ART, which Debian 11 ships ready built."""

from pathlib import Path

from pytest_arthook.lab import debian
from pytest_arthook.lab.cpus import X86_64, Cpu

PACKAGES = """
    android-libart android-libbase-dev android-liblog-dev android-libnativehelper-dev
    android-libziparchive-dev android-libboringssl-dev android-platform-system-core-headers
    libicu-dev libexpat1-dev zlib1g-dev libcap-dev libstdc++-10-dev libc6-dev libicu4j-java
"""


def sysroot(cpu: Cpu) -> Path:
    return debian.sysroot(debian.BULLSEYE, cpu.debian, PACKAGES)


def source() -> Path:
    return debian.source(debian.BULLSEYE, "android-platform-art", sysroot(X86_64))
