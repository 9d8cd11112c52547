"""The CPUs that a lab can have, under each tool's name for them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cpu:
    abi: str
    # ART's name.
    isa: str
    debian: str
    triple: str
    loader: str
    emulated: bool


X86_64 = Cpu(
    "x86_64", "x86_64", "amd64", "x86_64-linux-gnu", "ld-linux-x86-64.so.2", emulated=False
)
ARM64 = Cpu(
    "arm64-v8a", "arm64", "arm64", "aarch64-linux-gnu", "ld-linux-aarch64.so.1", emulated=True
)
