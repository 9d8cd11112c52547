"""The interleavings scenario: each site against each rival other than the GC."""

from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import DEFAULT_VICTIM, users_victims
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.results.result import Result
from pytest_arthook.results.rivals import OTHER_RIVALS, Rival
from pytest_arthook.scenarios.hook_life import hook_lives
from pytest_arthook.scenarios.sweep import sweep


def interleave_everything(target: Target, *, exhaustive: bool) -> Result:
    """Races lie in a framework's bookkeeping, which varies little with the kind of method."""
    victims = dict.fromkeys([DEFAULT_VICTIM, "instance", *users_victims(target.registry)])
    lives = hook_lives(target.registry, list(victims))
    return sweep(target, SweepScope(lives, rivals=OTHER_RIVALS, exhaustive=exhaustive))


def interleave(target: Target, rivals: tuple[Rival, ...], victim: str, *, goes_on: bool) -> Result:
    """What the marker runs. Unless it `goes_on`, the first fault ends it."""
    lives = hook_lives(target.registry, [victim])
    return sweep(
        target, SweepScope(lives, rivals=rivals, exhaustive=True, stop_at_fault=not goes_on)
    )
