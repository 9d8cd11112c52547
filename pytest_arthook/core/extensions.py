"""What a plugin hands over through the hooks in `hookspecs`."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Adapter:
    """Drives one hook framework: a Java file whose class implements `arthook.Adapter`.

    `recognise` is given the build's class names (`a.b.C$D`). It returns None for another
    framework. Otherwise it returns the names to replace in the Java source, often none, which lets
    one file serve forks that renamed their package.
    """

    name: str
    source: Path
    recognise: Callable[[Collection[str]], Mapping[str, str] | None]
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Victim:
    """A method to hook under stress: a Java file whose class implements `arthook.Victim`."""

    name: str
    source: Path


@dataclass(frozen=True)
class Scenario:
    """One more test for the suite: a Java file whose class implements `arthook.Scenario`."""

    name: str
    source: Path
    timeout_s: float = 300
    # It passes with no framework loaded, so a failure can be checked against such a run.
    has_control: bool = False
