"""Assembles a lab's root folder, which needs nothing else in the cache once it is whole."""

import shutil
from functools import cache
from pathlib import Path

from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest, entry_path
from pytest_arthook.lab import art10, art14, debian, host, libcore
from pytest_arthook.lab.cpus import X86_64, Cpu
from pytest_arthook.lab.linking import copy_needed
from pytest_arthook.lab.spec import LabSpec
from pytest_arthook.lab.workshop import make, recipe
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_tree, write_jar

KIND = "labs"
# Raise it when a change to this room's Python changes what goes into an image.
LAYOUT_VERSION = "1"
APEX = "apex/com.android.runtime"
TOOLS = "adb adbd toybox mksh libc6-dev libstdc++-14-dev"
COMMANDS = """
    basename cat chmod cp cut date df dirname du echo env false find getconf grep head id kill ln ls
    md5sum mkdir mktemp mv pgrep pidof pkill printf ps readlink rm rmdir sed seq setsid sleep sort
    stat tail tee test timeout touch true uname wc which xargs yes
"""
# Debian's libart 14 names none of its dependencies, so app_process brings them.
ART14_NEEDS = (
    "-lnativeloader -l:libbacktrace.so.0 -l:libcpu_features.so.0 -lziparchive -lz -llz4 -ltinyxml2"
)


@cache
def image_key(spec: LabSpec) -> str:
    return f"{spec.image_name}-{digest(LAYOUT_VERSION, recipe())}"


def is_built(spec: LabSpec) -> bool:
    return entry_path(KIND, image_key(spec)).is_dir()


def image(spec: LabSpec) -> Path:
    host.require_runnable()
    if spec.cpu.emulated:
        host.qemu()
    return cached(KIND, image_key(spec), lambda root: _assemble(spec, root))


def _assemble(spec: LabSpec, root: Path) -> None:
    host.require_buildable()
    minutes = "a few" if spec.art == 10 else "5 to 15"
    progress.say(f"assembling {spec.name}, once; this takes {minutes} minutes")
    for folder in ("usr/bin", "system/bin", "system/framework", f"{APEX}/bin", "lib64", "etc"):
        (root / folder).mkdir(parents=True)
    _add_commands(root)
    _add_runtime(spec, root)
    _add_boot_classes(spec, root / "system/framework")
    (root / "etc/passwd").write_text("shell:x:2000:2000::/data/local/tmp:/system/bin/sh\n")
    (root / "etc/group").write_text("shell:x:2000:\n")
    progress.say(f"{spec.name} is ready")


def _add_commands(root: Path) -> None:
    """All but ART runs on the host's CPU and on Debian 13's glibc."""
    tools = debian.sysroot(debian.TRIXIE, X86_64.debian, TOOLS)
    own = cached(
        "lab-system",
        digest(recipe("system"), recipe("runtime")),
        lambda out: make("system/Makefile", out, {"sysroot": tools}),
    )
    system, adb = root / "system/bin", tools / "usr/lib/android-sdk/platform-tools"
    programs = [shutil.copy(adb / name, root / "usr/bin") for name in ("adb", "adbd")]
    programs += [shutil.copy(path, system) for path in (own / "bin").iterdir()]
    programs.append(shutil.copy(tools / "usr/bin/toybox", system))
    shutil.copy(tools / "usr/bin/mksh-static", system / "sh")
    for script in recipe("bin").iterdir():
        Path(shutil.copy(script, system)).chmod(0o755)
    for name in COMMANDS.split():
        (system / name).symlink_to("toybox")
    (system / "app_process64").symlink_to("app_process")
    copy_needed(map(Path, programs), _library_folders(tools, X86_64), root / "lib" / X86_64.triple)
    (root / "lib64" / X86_64.loader).symlink_to(f"../lib/{X86_64.triple}/{X86_64.loader}")


def _add_runtime(spec: LabSpec, root: Path) -> None:
    cpu, art = spec.cpu, art10 if spec.art == 10 else art14
    sysroot = art.sysroot(cpu)
    jni = libcore.jni_libraries(spec.art, cpu, {"sysroot": sysroot, "art": art.source()})
    needs = ART14_NEEDS if spec.art == 14 else ""
    variables = (f"TRIPLE={cpu.triple}", f"LOADER={cpu.loader}", f"VMLIBS={needs}")
    runtime = cached(
        "lab-runtime",
        digest(recipe("runtime"), *variables),
        lambda out: make("runtime/Makefile", out, {"sysroot": sysroot, "jni": jni}, *variables),
    )
    folders, libraries = _library_folders(sysroot, cpu), root / APEX / "lib64"
    shutil.copytree(runtime / "ndk", root / "system/lib64")
    shutil.copytree(jni, libraries)
    if spec.art == 14:
        shutil.copytree(art14.libraries(cpu), libraries, dirs_exist_ok=True)
    else:
        shutil.copy(folders[0] / "libart.so.0", libraries)
        (libraries / "libart.so").symlink_to("libart.so.0")
    # Up to glibc 2.33, getpwuid loads this by itself.
    for path in sysroot.glob(f"lib/{cpu.triple}/libnss_files.so.2"):
        shutil.copy(path, libraries)
    program = Path(shutil.copy(runtime / "app_process", root / APEX / "bin"))
    copy_needed([program, *libraries.iterdir(), root / "system/lib64/libc.so"], folders, libraries)


def _add_boot_classes(spec: LabSpec, framework: Path) -> None:
    def compile_framework(out: Path) -> None:
        options = ("-source", "8", "-target", "8", "-bootclasspath", str(libcore.classes()))
        jvm.javac(recipe("framework").rglob("*.java"), out / "classes", options=options)
        write_jar(out / "framework.jar", read_tree(out / "classes"))

    own = cached("lab-framework", digest(recipe("framework")), compile_framework) / "framework.jar"
    core = libcore.classes() if spec.art == 10 else art14.ported(libcore.classes())
    shutil.copy(libcore.boot_jar(core), framework / "core.jar")
    shutil.copy(libcore.icu4j_boot_jar(), framework / "icu4j.jar")
    shutil.copy(libcore.boot_jar(own), framework / "framework.jar")


def _library_folders(sysroot: Path, cpu: Cpu) -> list[Path]:
    folders = (f"usr/lib/{cpu.triple}/android", f"usr/lib/{cpu.triple}", f"lib/{cpu.triple}")
    return [sysroot / folder for folder in (*folders, "usr/lib/p7zip", "usr/lib/7zip")]
