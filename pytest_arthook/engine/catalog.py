"""The sites of a build on one device, and which of them a sweep leaves out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

from pytest_arthook.agent.runner import Execution, Facts, Setting
from pytest_arthook.agent.target import Target
from pytest_arthook.builds.build import Probes
from pytest_arthook.builds.native_sites import NativeSites, native_sites
from pytest_arthook.builds.site import GENERATED, Site
from pytest_arthook.crashes.model import Crash, Frame
from pytest_arthook.crashes.stack import bare_name
from pytest_arthook.crashes.symbols import Symbols, build_id
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.places import OWN_SITES
from pytest_arthook.toolchain.trap import trap_library

# What a framework merely depends on: languages' runtimes, dexers and bytecode libraries.
DEPENDENCIES = (
    *("kotlin", "kotlinx", "androidx", "android.support", "org.jetbrains", "org.intellij"),
    *("com.android.dx", "com.android.dex", "com.android.multidex", "com.google.dexmaker"),
    *("org.objectweb.asm", "org.jf", "javassist", "net.bytebuddy"),
    *("libc++_shared.so", "libgnustl_shared.so", "libstlport_shared.so"),
)
# Of a C++ runtime that is linked in, where symbols show it.
_RUNTIME_FUNCTIONS = (
    "std::",
    "__cxa_",
    "__cxxabiv1::",
    "__gxx_",
    "_Unwind_",
    "libunwind::",
    "__unw_",
)
CXX_RUNTIME = "the C++ runtime"
# ART honours @CriticalNative from Android 8.
FIRST_API_WITH_FIELD_SITES = 26


def skipping(name: str, skip: Iterable[str]) -> str | None:
    """The word of `--skip`, or the dependency, that leaves a class or a library out."""
    prefixes = (each.strip().removesuffix("*").rstrip(".") for each in skip)
    dotted = f"{name}.".replace("$", ".")
    return next((x for x in (*prefixes, *DEPENDENCIES) if dotted.startswith(f"{x}.")), None)


class UsersLauncher(Protocol):
    """Starts the agent with a user's code, which has sites of its own."""

    def sites(self, target: Target, probes: Probes) -> list[Site]: ...

    def __call__(
        self,
        target: Target,
        scenario: str,
        settings: Mapping[str, Setting],
        *,
        probes: Probes,
        files: Iterable[Path],
        facts: Facts,
    ) -> Execution: ...


@dataclass
class SiteCatalog:
    target: Target
    scope: SweepScope
    users: UsersLauncher | None = None

    @cached_property
    def has_trap(self) -> bool:
        return trap_library(self.target.abi) is not None

    @cached_property
    def probes(self) -> Probes:
        wants_fields = not self.scope.only_collects and self.target.build is not None
        return Probes.ALL if wants_fields and self.has_critical_natives else Probes.GC

    @cached_property
    def has_critical_natives(self) -> bool:
        """They pause a thread at a field, and hold a GC."""
        return self.has_trap and self.target.device.api >= FIRST_API_WITH_FIELD_SITES

    @cached_property
    def follows_generated_code(self) -> bool:
        """To skip all of a build's libraries is to skip the code that they make."""
        is_skipped = self._skipping(GENERATED) or (self._shipped_libraries and not self.libraries)
        return self.has_trap and self.target.build is not None and not is_skipped

    @cached_property
    def libraries(self) -> list[Path]:
        """Those that are to have breakpoints."""
        return [each for each in self._shipped_libraries if not self._skipping(each.name)]

    @cached_property
    def native(self) -> NativeSites | None:
        return native_sites(self.libraries) if self.libraries and self.has_trap else None

    @cached_property
    def java_sites(self) -> list[Site]:
        build, users = self.target.build, self.users
        sites = build.sites_of(self.probes) if build else []
        return [*sites, *(users.sites(self.target, self.probes) if users else ())]

    @cached_property
    def unprobed_classes(self) -> list[str]:
        names = self.target.build.unprobed_classes(self.probes) if self.target.build else []
        return [name for name in names if not self._skipping(name)]

    @cached_property
    def by_id(self) -> dict[int, Site]:
        """Also those that are left out."""
        every = (*OWN_SITES, *self.java_sites, *(self.native.sites if self.native else ()))
        return {site.id: site for site in every}

    @cached_property
    def left_out(self) -> list[str]:
        names = {self._leaving_out(site) for site in self.by_id.values()}
        names |= {self._skipping(each.name) for each in self._shipped_libraries}
        return sorted(filter(None, {*names, self._skipping(GENERATED)}))

    def includes(self, site: Site) -> bool:
        return self._leaving_out(site) is None

    def named(self, ids: Iterable[int]) -> dict[int, Site]:
        """Those that are not left out. Native ones have their function and line, where known."""
        sites = [self.by_id[each] for each in ids if self.includes(self.by_id[each])]
        return {site.id: site for site in (*sites, *self._with_sources(sites))}

    def _with_sources(self, sites: list[Site]) -> list[Site]:
        ids = {each.name: build_id(each) for each in self.libraries}
        native = [site for site in sites if site.is_native]
        frames = (Frame(x.library, pc=x.offset, build_id=ids[x.class_name]) for x in native)
        # A library that is shipped unstripped has symbols of its own.
        own = Symbols({each.parent for each in self.libraries}).resolve(
            Crash("native", frames=tuple(frames))
        )
        resolved = self.target.symbols.resolve(own).frames
        return [
            replace(site, method=bare_name(frame), file=frame.file, line=frame.line)
            for site, frame in zip(native, resolved, strict=True)
            if frame.symbol
        ]

    @property
    def _shipped_libraries(self) -> list[Path]:
        return self.target.build.libraries(self.target.abi) if self.target.build else []

    def _leaving_out(self, site: Site) -> str | None:
        if site.is_native:
            return CXX_RUNTIME if site.method.startswith(_RUNTIME_FUNCTIONS) else None
        return None if site in OWN_SITES else self._skipping(site.class_name)

    def _skipping(self, name: str) -> str | None:
        return skipping(name, self.scope.skip)
