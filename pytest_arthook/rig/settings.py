"""What a run was asked for, in the same form from pytest and from the command."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from pytest_arthook.agent.target import DEFAULT_RECONNECT_S, DEFAULT_STALL_S
from pytest_arthook.builds.spec import BuildSpec
from pytest_arthook.core.errors import UsageError
from pytest_arthook.devices.leases import DEFAULT_WAIT_S

MODES = ("shell", "app", "debuggable-app")


@dataclass(frozen=True)
class Settings:
    devices: tuple[str, ...] = ()
    builds: tuple[BuildSpec, ...] = ()
    plugins: tuple[Path, ...] = ()
    symbols: tuple[Path, ...] = ()
    # Where to start looking for arthook.toml.
    project: Path = field(default_factory=Path.cwd)
    mode: str = "shell"
    stall_s: float = DEFAULT_STALL_S
    lease_wait_s: float = DEFAULT_WAIT_S
    reconnect_s: float = DEFAULT_RECONNECT_S
    trust_hammer: bool = False
    # Where tombstones and logs are saved.
    results: Path = Path("arthook-results")

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise UsageError(f"the mode must be one of {', '.join(MODES)}, not {self.mode!r}")
        if not 1 <= self.stall_s <= 86400:
            raise UsageError(
                f"the stall limit must be from 1 to 86400 seconds, not {self.stall_s:g}"
            )
        for seconds in (self.lease_wait_s, self.reconnect_s):
            if not 0 <= seconds < math.inf:
                raise UsageError(f"a wait must be a number of seconds, not {seconds:g}")
