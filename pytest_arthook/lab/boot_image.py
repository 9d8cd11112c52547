"""Compiles a lab's boot class path ahead of time, with the lab's own dex2oat."""

from pathlib import Path

from pytest_arthook.core import progress, tools
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import LabError
from pytest_arthook.lab import host, vm
from pytest_arthook.lab.spec import LabSpec

TIMEOUT_S = 3600
OPTIONS = (
    "--compiler-filter=speed",
    "--base=0x70000000",
    "--compact-dex-level=none",
    "--generate-mini-debug-info",
    "--generate-build-id",
    "--image-format=uncompressed",
    "--force-determinism",
    *("--runtime-arg", "-Xms64m", "--runtime-arg", "-Xmx512m"),
)


def boot_image(spec: LabSpec, root: Path) -> Path:
    """A folder with boot.art, boot.oat and their kin, for a root that is otherwise whole."""

    def compile_jars(out: Path) -> None:
        progress.say(f"lab: compiling the boot image of {spec.name}")
        target = f"{vm.boot_image_folder(spec)}/{spec.cpu.isa}"
        words: list[str | Path] = ["bwrap", "--unshare-all", "--unshare-user", "--die-with-parent"]
        for folder in ("apex", "lib", "lib64", "system"):
            words += ["--ro-bind", root / folder, f"/{folder}"]
        words += ["--bind", out, target, "--proc", "/proc", "--ro-bind", "/sys", "/sys"]
        words += ["--dev", "/dev", "--tmpfs", "/data", "--clearenv"]
        for name, value in variables.items():
            words += ["--setenv", name, value]
        if spec.cpu.emulated:
            words += ["--ro-bind", host.qemu(), "/dev/qemu"]
        words += ["/system/bin/sh", "/system/etc/start-in-apex", *OPTIONS]
        words += [f"--dex-file={jar}" for jar in vm.BOOT_JARS]
        words += [f"--image={target}/boot.art", f"--oat-file={target}/boot.oat"]
        words += [f"--instruction-set={spec.cpu.isa}", "--runtime-arg", f"-Xgc:{spec.collector}"]
        try:
            tools.run(words, timeout_s=TIMEOUT_S)
        except tools.ToolFailed as failure:
            raise LabError(f"dex2oat failed on {spec.name}:\n{failure.output[-2000:]}") from None

    variables = {
        "apex": spec.art.apex,
        "program": "dex2oat64",
        "ANDROID_ROOT": "/system",
        "ANDROID_DATA": "/data",
    }
    made_from = (
        *vm.BOOT_JARS,
        f"{spec.art.apex}/bin/dex2oat64",
        f"{spec.art.apex}/lib64/libart.so",
    )
    key = digest(spec.collector, *OPTIONS, *(root / path[1:] for path in made_from))
    return cached("lab-boot-image", key, compile_jars)
