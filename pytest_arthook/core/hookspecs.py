"""The hooks through which adapters, victims, scenarios and signatures are added."""

from collections.abc import Iterable
from pathlib import Path

import pluggy

from pytest_arthook.core.extensions import Adapter, Scenario, Victim

hookspec = pluggy.HookspecMarker("arthook")


@hookspec
def arthook_adapters() -> Iterable[Adapter]:
    """Adapters to choose from. A user's are asked before the built-in ones."""
    return ()


@hookspec
def arthook_victims() -> Iterable[Victim]:
    """Victims that `victim=` and `--victim` can name. A sweep covers all of them."""
    return ()


@hookspec
def arthook_scenarios() -> Iterable[Scenario]:
    """Scenarios that the suite runs, each in a process of its own."""
    return ()


@hookspec
def arthook_signatures() -> Iterable[Path | str]:
    """TOML files of crash signatures and known log lines."""
    return ()
