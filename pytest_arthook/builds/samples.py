"""Builds our own small hook framework into AARs, which then take the same path as a user's."""

from collections.abc import Collection, Sequence
from pathlib import Path

from pytest_arthook.builds.programs import compile_texts
from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import BuildError, UsageError
from pytest_arthook.core.resources import device_app
from pytest_arthook.toolchain import native
from pytest_arthook.toolchain.jars import read_tree, write_jar

# Folders under device_apps/sample. A later one's files replace an earlier one's.
LAYERS = {
    "repro": ("common", "repro"),
    "fixed": ("common", "fixed"),
    "inert": ("common", "fixed", "inert"),
    "rooted": ("common", "rooted"),
}
MANIFEST = b'<manifest package="arthook.sample"/>\n'


def sample_layers(name: str) -> list[Path]:
    if name not in LAYERS:
        raise UsageError(f"there is no sample:{name}; there are: {', '.join(LAYERS)}")
    return [device_app("sample", layer) for layer in LAYERS[name]]


def sample_aar(name: str, phone_abis: Collection[str] = ()) -> Path:
    layers = sample_layers(name)
    if phone_abis and native.ndk_clang() is None:
        raise BuildError(
            f"sample:{name} needs an NDK to be built for a phone. Install one and set "
            "ANDROID_NDK_HOME, or use --device=lab. `arthook doctor` tries a phone without one."
        )
    return layered_aar(layers)


def layered_aar(layers: Sequence[Path]) -> Path:
    def make(out: Path) -> None:
        progress.say(f"building the sample {layers[-1].name}")
        files = {file.name: file for layer in layers for file in sorted(layer.iterdir())}
        java = [
            (name, file.read_text("utf-8"))
            for name, file in files.items()
            if file.suffix == ".java"
        ]
        content = out / "content"
        content.mkdir()
        compile_texts(java, content / "classes.jar", [], is_ours=True)
        for abi in native.TARGETS:
            sources = [file for file in files.values() if file.suffix == ".c"]
            native.compile_library(
                sources, abi, content / "jni" / abi / "libsample.so", [f"-I{layers[0]}"]
            )
        write_jar(out / "sample.aar", {"AndroidManifest.xml": MANIFEST, **read_tree(content)})

    return cached("samples", digest(*layers, native.recipe_digest()), make) / "sample.aar"
