"""A hook framework, ready to run: as shipped, and with probes."""

import re
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from enum import IntEnum
from functools import cache
from pathlib import Path

from pytest_arthook.builds.adapters import CHOICE, NoAdapter, choose_adapter
from pytest_arthook.builds.archives import content_hash, unpack
from pytest_arthook.builds.dex_parts import DexParts
from pytest_arthook.builds.instrumenter import instrument, instrumenter_key, read_sites
from pytest_arthook.builds.programs import (
    Program,
    agent_program,
    compile_texts,
    java_class_name,
    program_of,
)
from pytest_arthook.builds.samples import sample_aar
from pytest_arthook.builds.site import Site
from pytest_arthook.builds.spec import BuildSpec, Part
from pytest_arthook.core import progress
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.core.errors import BuildError
from pytest_arthook.core.extensions import Adapter
from pytest_arthook.core.registry import Registry
from pytest_arthook.core.resources import device_app
from pytest_arthook.devices.info import USUAL_PAGE_BYTES, DeviceInfo
from pytest_arthook.toolchain import jvm, maven
from pytest_arthook.toolchain.elf import read_library
from pytest_arthook.toolchain.jars import read_jar, write_jar

_ADAPTERS_SEE = ("Adapter", "Callback", "Hook", "PineOptions", "Promise", "Replacement")
_CALLS_US = re.compile(rb"arthook/(Probe|Trap|users/)")


class Probes(IntEnum):
    """Which sites of a build's Java call the agent."""

    NONE = 0
    GC = 1
    # Also at fields and monitors, which needs the trap library.
    ALL = 2

    @property
    def words(self) -> list[str]:
        """For the instrumenter."""
        return ["sites", "fields"][: self.value]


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
        files = [file for part in spec.parts for file in _files(part, phone_abis)]
        self.folder = unpack(files)
        self.digest = content_hash(self.folder)
        self.classes = self.folder / "classes.jar"
        self.abis = tuple(sorted(path.name for path in self.folder.glob("jni/*")))
        names = (self.folder / "class-names.txt").read_text(encoding="utf-8").splitlines()
        self.names = frozenset(names)
        self._dex_parts = DexParts(self.folder)
        self._is_observed = False
        # The adapter and its Java, or why there is none. A user's main needs none.
        self._driver: tuple[Adapter, str] | str
        try:
            self._driver = choose_adapter(registry, spec, self.names)
        except NoAdapter as error:
            self._driver = str(error)
        self._recognised = self._driver

    def __repr__(self) -> str:
        return f"<Build {self.id}>"

    @property
    def has_adapter(self) -> bool:
        return not isinstance(self._driver, str)

    @property
    def adapter(self) -> Adapter:
        return self.require_adapter()

    @property
    def adapter_class(self) -> str:
        return java_class_name(self.adapter.source)

    def require_adapter(self) -> Adapter:
        if isinstance(self._driver, str):
            raise NoAdapter(self._driver)
        return self._driver[0]

    def without_adapter(self) -> "Build":
        """For a program that drives the framework itself, which no adapter need fit."""
        bare = copy(self)
        bare._driver = f"{self.id} runs with no adapter here"
        return bare

    def adapter_program(self) -> Program:
        """Its adapter alone, for a test that names it. It outlasts `without_adapter`."""
        if isinstance(self._recognised, str):
            raise NoAdapter(self._recognised)
        adapter, java = self._recognised
        return program_of([(adapter.source.name, java)], self.classes)

    def observed(self) -> "Build":
        """It reports what a user's code hooks, and what becomes of the callbacks."""
        observed = copy(self)
        observed._is_observed = True
        return observed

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
        """The classes and any adapter, dexed."""

        def make(out: Path) -> None:
            progress.say(f"dexing {self.id}{' with probes' if probes else ''}")
            parts = self._dex_parts
            try:
                self._dex(out, wanted, parts.worth_probing - parts.untranslated)
            except BuildError:
                if not (wanted and parts.files):
                    raise
                self._dex(out, wanted, set())

        wanted = [*probes.words, *(["observers"] if self._is_observed else [])]
        key = digest(self._key, instrumenter_key(), *wanted) if wanted else self._key
        return cached("dex", key, make) / "build.jar"

    def sites_of(self, probes: Probes) -> list[Site]:
        return _sites_in(self.jar(probes).with_name("sites.tsv"))

    def unprobed_classes(self, probes: Probes) -> list[str]:
        """Those of its dex files and APKs into which no probe could be put."""
        return self.jar(probes).with_name("unprobed.txt").read_text(encoding="utf-8").split()

    @property
    def _key(self) -> str:
        """Not of the whole agent, so that a new release of it does not dex every build again."""
        if isinstance(self._driver, str):
            return digest(self.folder.name)
        interfaces = (device_app("agent", "arthook", f"{name}.java") for name in _ADAPTERS_SEE)
        return digest(self.folder.name, self._driver[1], *interfaces)

    def _dex(self, out: Path, wanted: Sequence[str], translated: set[str]) -> None:
        """Of the classes from dex files, only `translated` may be changed and dexed again."""
        parts, classes = self._dex_parts, self.classes
        if parts.files:
            as_shipped, classes = parts.classes - translated, out / "own.jar"
            write_jar(
                classes, {k: v for k, v in read_jar(self.classes).items() if k not in as_shipped}
            )
        if wanted:
            instrument(classes, out / "probed.jar", out / "sites.tsv", wanted)
            classes = out / "probed.jar"
        if parts.files:
            entries = read_jar(classes).items()
            changed = {k: v for k, v in entries if k not in translated or _CALLS_US.search(v)}
            write_jar(classes, changed)
        adapters = [] if isinstance(self._driver, str) else [self._compiled(*self._driver)]
        needs = [agent_program().classes, *([self.classes] if parts.files else [])]
        jvm.dex_jar([classes, *adapters], out / "build.jar", needs)
        if parts.files:
            write_jar(out / "build.jar", parts.after(read_jar(out / "build.jar")))
        unprobed = (x[: -len(".class")].replace("/", ".") for x in parts.worth_probing - translated)
        (out / "unprobed.txt").write_text("\n".join(sorted(unprobed)), encoding="utf-8")

    def _compiled(self, adapter: Adapter, java: str) -> Path:
        def make(folder: Path) -> None:
            compile_texts([(adapter.source.name, java)], folder / "adapter.jar", classpath)

        classpath = [agent_program().classes, self.classes]
        try:
            return cached("adapters", self._key, make) / "adapter.jar"
        except BuildError as error:
            raise BuildError(
                f"the {adapter.name} adapter does not fit {self.id}: {error}"
            ) from None


@cache
def _sites_in(table: Path) -> list[Site]:
    """Each of a user's tests asks. The table is a cache entry, so never changes."""
    return read_sites(table)


def _files(part: Part, phone_abis: Collection[str]) -> list[Path]:
    if isinstance(part, str):
        return [sample_aar(part, phone_abis)]
    return [part] if isinstance(part, Path) else maven.resolve(part)
