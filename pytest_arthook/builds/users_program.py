"""A user's tests or main, which can have probes as a build does."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pytest_arthook.builds.build import Build, Probes
from pytest_arthook.builds.generated import dex_with_default_methods
from pytest_arthook.builds.instrumenter import instrument, instrumenter_key, read_sites
from pytest_arthook.builds.programs import Program, agent_program
from pytest_arthook.builds.site import Site
from pytest_arthook.core.cache import cached, digest
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_jar

# Named as a library, so that it goes wherever a build's libraries go. As in UsersWorkload.java.
_AS_LIBRARY = "libarthook-users.so"


@dataclass(frozen=True)
class UsersProgram:
    # A jar in the cache, whose path stands for its contents.
    classes: Path
    # What it needs on the class path beside the build, such as JUnit.
    needs: tuple[Program, ...] = ()
    # Its calls of System.exit end a round, and not the process.
    is_main: bool = False
    # The scenario `generated` printed it.
    is_generated: bool = False

    @cached_property
    def has_races(self) -> bool:
        return any(b"arthook/Race" in each for each in read_jar(self.classes).values())

    def dexed(self, build: Build, probes: Probes) -> Program:
        """Its sites' ids follow the build's."""

        def make(out: Path) -> None:
            classes = self.classes
            if probes or self.is_main:
                classes, wanted = out / "probed.jar", [*probes.words, "users"]
                instrument(self.classes, classes, out / "sites.tsv", wanted, first_id)
            needs = [agent_program().classes, build.classes, *(x.classes for x in self.needs)]
            dex = dex_with_default_methods if self.is_generated else jvm.dex_jar
            dex([classes], out / "program.jar", needs)
            shutil.copy(out / "program.jar", out / _AS_LIBRARY)

        first_id = first_site_after(build, probes)
        key = digest(str(self.classes), instrumenter_key(), f"{probes} {first_id} {self.is_main}")
        return Program(cached("programs", key, make))

    def as_library(self, build: Build, probes: Probes) -> Path:
        return self.dexed(build, probes).folder / _AS_LIBRARY

    def sites(self, build: Build, probes: Probes) -> list[Site]:
        table = self.dexed(build, probes).folder / "sites.tsv"
        return read_sites(table, first_site_after(build, probes), is_users=True)


def first_site_after(build: Build, probes: Probes) -> int:
    return len(build.sites_of(probes)) if probes else 0
