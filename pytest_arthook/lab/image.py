"""Assembles a lab's root folder, which needs nothing else in the cache once it is whole."""

import importlib
import shutil
from functools import cache
from pathlib import Path
from typing import Protocol, cast

from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest, entry_path
from pytest_arthook.lab import debian, framework, host, libcore, vm
from pytest_arthook.lab.boot_image import boot_image
from pytest_arthook.lab.build_sandbox import make, recipe
from pytest_arthook.lab.cpus import X86_64, Cpu
from pytest_arthook.lab.inventory import write_inventory
from pytest_arthook.lab.linking import LAB_LIBRARIES, copy_needed
from pytest_arthook.lab.spec import LABS, LabSpec
from pytest_arthook.toolchain import bionic

KIND = "labs"
# Raise it when a change to this package's Python changes what goes into an image.
LAYOUT_VERSION = "4"
COMMANDS = """
    basename cat chmod cp cut date df dirname du echo env false find getconf grep head id kill ln ls
    md5sum mkdir mktemp mv pgrep pidof pkill printf ps readlink rm rmdir sed seq setsid sleep sort
    stat tail tee test timeout touch true uname wc which xargs yes
"""


class Recipe(Protocol):
    """The module that a spec names."""

    MINUTES: str

    def inputs(self, cpu: Cpu) -> dict[str, Path]:
        """A `sysroot`, the source as `art`, and whatever else its release.mk reads."""

    def add_art(self, cpu: Cpu, root: Path, apex: Path) -> None: ...

    def core_classes(self, libcore: Path) -> Path: ...

    def unnamed_functions(self) -> set[str]: ...


@cache
def image_key(spec: LabSpec) -> str:
    return f"{spec.image_name}-{digest(LAYOUT_VERSION, recipe(), *_linker_variables(spec))}"


def is_built(spec: LabSpec) -> bool:
    return entry_path(KIND, image_key(spec)).is_dir()


def image(spec: LabSpec) -> Path:
    host.require_runnable()
    if spec.cpu.emulated:
        host.qemu()
    return cached(KIND, image_key(spec), lambda root: _assemble(spec, root))


def _assemble(spec: LabSpec, root: Path) -> None:
    host.require_buildable()
    art = cast(Recipe, importlib.import_module(f"{__package__}.{spec.art.recipe}"))
    progress.say(f"assembling {spec.name}, once; this takes {art.MINUTES} minutes")
    for folder in ("usr/bin", "system/bin", "system/framework", "lib64", "etc"):
        (root / folder).mkdir(parents=True)
    _add_commands(root)
    _add_runtime(spec, art, root)
    _add_boot_classes(spec, art, root)
    _add_boot_images(spec, root)
    (root / "etc/passwd").write_text("shell:x:2000:2000::/data/local/tmp:/system/bin/sh\n")
    (root / "etc/group").write_text("shell:x:2000:\n")
    progress.say(f"{spec.name} is ready")


def _add_commands(root: Path) -> None:
    """All but ART runs on the host's CPU and on Debian 13's glibc."""
    tools = debian.common_root()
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
    shutil.copytree(recipe("etc"), root / "system/etc")
    for name in COMMANDS.split():
        (system / name).symlink_to("toybox")
    (system / "app_process64").symlink_to("app_process")
    copy_needed(map(Path, programs), _library_folders(tools, X86_64), root / "lib" / X86_64.triple)
    (root / "lib64" / X86_64.loader).symlink_to(f"../lib/{X86_64.triple}/{X86_64.loader}")


def _add_runtime(spec: LabSpec, art: Recipe, root: Path) -> None:
    cpu, apex, inputs = spec.cpu, root / spec.art.apex[1:], art.inputs(spec.cpu)
    variables = [f"TRIPLE={cpu.triple}", f"LOADER={cpu.loader}"]
    variables += [f"APEX={spec.art.apex}", f"ART={spec.art.recipe}", *_linker_variables(spec)]
    ndk = cached(
        "lab-ndk",
        digest(recipe("ndk"), recipe("runtime"), *variables),
        lambda out: make("ndk/Makefile", out, inputs, *variables),
    )
    runtime = cached(
        "lab-runtime",
        digest(recipe("runtime"), recipe(spec.art.recipe), *variables),
        lambda out: make("runtime/Makefile", out, {**inputs, "ndk": ndk}, *variables),
    )
    public, private = root / "system/lib64", apex / "lib64"
    (apex / "bin").mkdir(parents=True)
    shutil.copytree(ndk / "lib64", public)
    shutil.copy(runtime / "libandroid_runtime.so", public)
    shutil.copytree(ndk / "private", private)
    shutil.copytree(libcore.jni_libraries(spec.art, cpu, inputs), private, dirs_exist_ok=True)
    shutil.copy(runtime / "app_process", apex / "bin")
    art.add_art(cpu, root, apex)
    programs = [*(apex / "bin").iterdir(), *private.iterdir(), *public.iterdir()]
    copy_needed(programs, _library_folders(inputs["sysroot"], cpu), private)
    (public / "libz.so").symlink_to(f"../..{spec.art.apex}/lib64/libz.so.1")


def _linker_variables(spec: LabSpec) -> list[str]:
    """What the lab's makefiles are told of bionic."""
    lists = {
        "PUBLIC": LAB_LIBRARIES,
        "IN_dl": sorted(bionic.BESIDE_LIBC["libdl.so"]),
        "IN_m": sorted(bionic.BESIDE_LIBC["libm.so"]),
        "TOO_NEW": bionic.too_new_for(spec.api),
    }
    return [f"{name}={' '.join(words)}" for name, words in lists.items()]


def _add_boot_classes(spec: LabSpec, art: Recipe, root: Path) -> None:
    core, own = art.core_classes(libcore.classes()), framework.classes(spec.art)
    jars = (libcore.boot_jar(core), libcore.icu4j_boot_jar(), libcore.boot_jar(own))
    for jar, path in zip(jars, vm.BOOT_JARS, strict=True):
        shutil.copy(jar, root / path[1:])
    write_inventory(root, framework.phone_jar(spec.art), (core, own), art.unnamed_functions())


def _add_boot_images(spec: LabSpec, root: Path) -> None:
    for lab in LABS.values():
        if lab.image_name == spec.image_name and lab.has_boot_image:
            folder = root / vm.boot_image_folder(lab)[1:] / lab.cpu.isa
            folder.mkdir(parents=True)
            shutil.copytree(boot_image(lab, root), folder, dirs_exist_ok=True)


def _library_folders(sysroot: Path, cpu: Cpu) -> list[Path]:
    folders = (f"usr/lib/{cpu.triple}/android", f"usr/lib/{cpu.triple}", f"lib/{cpu.triple}")
    return [sysroot / folder for folder in (*folders, "usr/lib/p7zip", "usr/lib/7zip")]
