"""`--hold`, for each command that can replay a site."""

from collections.abc import Callable
from dataclasses import replace

from pytest_arthook.agent.hold import Hold
from pytest_arthook.agent.target import Target
from pytest_arthook.api.session import Session
from pytest_arthook.core import progress
from pytest_arthook.core.errors import UsageError
from pytest_arthook.results.result import Result

DEFAULT_HOLD_S = 600
MAX_HOLD_S = 86400


def hold_asked(
    session: Session, site: str | None, hold: bool, seconds: float | None
) -> float | None:
    """How long the replay may wait, or None if it is not to."""
    if not hold and seconds is None:
        return None
    if site is None:
        raise UsageError("--hold needs a --site: add it to a replay line that has one")
    if seconds is not None and not 0 < seconds <= MAX_HOLD_S:
        raise UsageError(f"--hold-for must be over 0 and up to {MAX_HOLD_S}, not {seconds:g}")
    session.is_attended = True
    return seconds or DEFAULT_HOLD_S


def held(target: Target, seconds: float | None, replay: Callable[[Target], Result]) -> Result:
    if seconds is None:
        return replay(target)
    hold = Hold(target, seconds)
    result = replay(replace(target, launcher=hold))
    if hold.deadline is None:
        progress.say("nothing was held, as the replay was never paused at its site")
    return result
