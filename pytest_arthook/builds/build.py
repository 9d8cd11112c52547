"""A hook framework, ready to run: as shipped, and with probes."""

from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path

from pytest_arthook.builds.adapters import CHOICE, choose_adapter
from pytest_arthook.builds.archives import unpack
from pytest_arthook.builds.instrumenter import INSTRUMENTER, instrument, read_sites
from pytest_arthook.builds.programs import agent_program, compile_texts, java_class_name
from pytest_arthook.builds.samples import sample_aar
from pytest_arthook.builds.site import Site
from pytest_arthook.builds.spec import BuildSpec, Part
from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import BuildError
from pytest_arthook.core.registry import Registry
from pytest_arthook.core.resources import device_app
from pytest_arthook.devices.info import USUAL_PAGE_BYTES, DeviceInfo
from pytest_arthook.toolchain import jvm, maven
from pytest_arthook.toolchain.elf import read_library

_ADAPTERS_SEE = ("Adapter", "Callback", "Hook", "PineOptions", "Promise", "Replacement")


class Probes(IntEnum):
    """Which sites of a build's Java call the agent."""

    NONE = 0
    GC = 1
    # Also at fields and monitors, which needs the trap library.
    ALL = 2


class Build:
    """Reading it is quick. Dexing waits until something asks for a jar, and is done once."""

    def __init__(
        self, spec: BuildSpec, registry: Registry, phone_abis: Collection[str] = ()
    ) -> None:
        self.name = spec.name
        self.id = spec.id
        self.source = spec.source
        self.is_sample = any(isinstance(part, str) for part in spec.parts)
        self.options: Mapping[str, str] = {k: v for k, v in spec.options.items() if k != CHOICE}
        self.folder = unpack([file for part in spec.parts for file in _files(part, phone_abis)])
        self.digest = self.folder.name
        self.classes = self.folder / "classes.jar"
        self.abis = tuple(sorted(path.name for path in self.folder.glob("jni/*")))
        names = (self.folder / "class-names.txt").read_text(encoding="utf-8").splitlines()
        self.adapter, self._adapter_java = choose_adapter(registry, spec, frozenset(names))
        self.adapter_class = java_class_name(self.adapter.source)

    def __repr__(self) -> str:
        return f"<Build {self.id}>"

    def abi_for(self, device_name: str, device_abis: Sequence[str]) -> str:
        fitting = [abi for abi in device_abis if abi in self.abis or not self.abis]
        if not fitting:
            hint = " Try --device=lab:arm64." if "arm64-v8a" in self.abis else ""
            raise BuildError(
                f"{self.id} has no library for {device_name}'s ABI ({', '.join(device_abis)}); "
                f"it has {', '.join(self.abis)}.{hint}"
            )
        return fitting[0]

    def libraries(self, abi: str) -> list[Path]:
        return sorted((self.folder / "jni" / abi).glob("*.so"))

    def loadable_libraries(self, device_name: str, info: DeviceInfo) -> list[Path]:
        """Raises if the device cannot load them."""
        libraries = self.libraries(self.abi_for(device_name, info.abis))
        for path in libraries if info.page_bytes > USUAL_PAGE_BYTES else ():
            if read_library(path).alignment < info.page_bytes:
                raise BuildError(
                    f"{self.id}'s {path.name} cannot load on {device_name}, whose pages are "
                    f"{info.page_bytes // 1024} KB. Link it with "
                    f"-Wl,-z,max-page-size={info.page_bytes}"
                )
        return libraries

    def jar(self, probes: Probes) -> Path:
        """The classes and the adapter, dexed."""

        def make(out: Path) -> None:
            if probes:
                fields = probes is Probes.ALL
                instrument(self.classes, out / "probed.jar", out / "sites.tsv", fields=fields)
            self._dex(out / "probed.jar" if probes else self.classes, out)

        key = digest(self._key, _instrumenter_key(), probes.name) if probes else self._key
        return cached("dex", key, make) / "build.jar"

    def sites_of(self, probes: Probes) -> list[Site]:
        return read_sites(self.jar(probes).with_name("sites.tsv"))

    @cached_property
    def _key(self) -> str:
        """Not of the whole agent, so that a new release of it does not dex every build again."""
        interfaces = (device_app("agent", "arthook", f"{name}.java") for name in _ADAPTERS_SEE)
        return digest(self.digest, self._adapter_java, *interfaces)

    def _dex(self, classes: Path, out: Path) -> None:
        def compile_adapter(folder: Path) -> None:
            source = (self.adapter.source.name, self._adapter_java)
            compile_texts([source], folder / "adapter.jar", [agent, self.classes])

        progress.say(f"dexing {self.id}{'' if classes == self.classes else ' with probes'}")
        agent = agent_program().classes
        try:
            adapter = cached("adapters", self._key, compile_adapter) / "adapter.jar"
        except BuildError as error:
            raise BuildError(
                f"the {self.adapter.name} adapter does not fit {self.id}: {error}"
            ) from None
        jvm.dex_jar([classes, adapter], out / "build.jar", [agent])


@cache
def _instrumenter_key() -> str:
    return digest(INSTRUMENTER)


def _files(part: Part, phone_abis: Collection[str]) -> list[Path]:
    if isinstance(part, str):
        return [sample_aar(part, phone_abis)]
    return [part] if isinstance(part, Path) else maven.download(part)
