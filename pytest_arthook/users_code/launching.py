"""Starts the agent with a user's code."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pytest_arthook.agent.runner import Execution, Facts, Setting, launch_agent, no_facts
from pytest_arthook.agent.target import Target
from pytest_arthook.builds.build import Probes
from pytest_arthook.builds.site import Site
from pytest_arthook.builds.users_program import UsersProgram, first_site_after


@dataclass(frozen=True)
class UsersLaunch:
    program: UsersProgram
    settings: Mapping[str, Setting] = field(default_factory=dict)
    # Each round loads its classes anew. Else they are on the class path, as under Gradle.
    repeats: bool = False

    def sites(self, target: Target, probes: Probes) -> list[Site]:
        return self.program.sites(target.framework, probes)

    def __call__(
        self,
        target: Target,
        scenario: str,
        settings: Mapping[str, Setting],
        *,
        probes: Probes = Probes.NONE,
        files: Iterable[Path] = (),
        facts: Facts = no_facts,
    ) -> Execution:
        program, build = self.program, target.framework
        every: dict[str, Setting] = {
            "repeats": self.repeats,
            "first_users_site": first_site_after(build, probes),
            "ballast_slices": 1,
            **self.settings,
            **settings,
        }
        return launch_agent(
            target,
            scenario,
            every,
            probes=probes,
            files=[*files, *([program.as_library(build, probes)] if self.repeats else [])],
            facts=facts,
            programs=[*program.needs, *([] if self.repeats else [program.dexed(build, probes)])],
            start_framework=build.has_adapter,
            users_classes=[program.classes, build.classes],
        )
