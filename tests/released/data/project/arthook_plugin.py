"""Adds an adapter, a victim and a scenario. arthook.toml names this file."""

from collections.abc import Collection
from pathlib import Path

from pytest_arthook import Adapter, Scenario, Victim, hookimpl

HERE = Path(__file__).parent


def recognise(classes: Collection[str]) -> dict[str, str] | None:
    return {} if "arthook.sample.Hooks" in classes else None


@hookimpl
def arthook_adapters() -> list[Adapter]:
    return [Adapter("mine", HERE / "MyAdapter.java", recognise)]


@hookimpl
def arthook_victims() -> list[Victim]:
    return [Victim("text", HERE / "TextVictim.java")]


@hookimpl
def arthook_scenarios() -> list[Scenario]:
    return [Scenario("hook-again", HERE / "HookAgain.java")]
