"""What a run was asked for, in the same form from pytest and from the command."""

from dataclasses import dataclass, field
from pathlib import Path

from pytest_arthook.builds.spec import BuildSpec
from pytest_arthook.core.options import AllOptions, require_within_limits


@dataclass(frozen=True)
class Settings:
    # As `completed` gives them.
    options: AllOptions
    builds: tuple[BuildSpec, ...] = ()
    # Where to start looking for arthook.toml.
    project: Path = field(default_factory=Path.cwd)
    # Where no device was chosen. Else it is a lab.
    uses_attached: bool = True

    def __post_init__(self) -> None:
        require_within_limits(self.options)

    @property
    def results(self) -> Path:
        return Path(self.options["results"])
