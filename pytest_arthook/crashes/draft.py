"""A crash that is still being read."""

from dataclasses import dataclass, field
from typing import Any

from pytest_arthook.crashes.model import Crash, Frame, Kind

# Android prints at most 1024.
MAX_FRAMES = 2048


@dataclass
class Draft:
    kind: Kind
    writer: str
    facts: dict[str, Any] = field(default_factory=dict)
    frames: list[Frame] = field(default_factory=list)
    lines_before: tuple[str, ...] = ()

    def note(self, **facts: Any) -> None:
        """The first value of each fact stands."""
        for name, value in facts.items():
            if value not in (None, ""):
                self.facts.setdefault(name, value)

    def add_frame(self, frame: Frame) -> None:
        if len(self.frames) < MAX_FRAMES:
            self.frames.append(frame)

    def finish(self) -> Crash | None:
        """None if only a heading was there."""
        return Crash(self.kind, frames=tuple(self.frames), log=self.lines_before, **self.facts)


def real_id(text: str | None) -> int | None:
    """Play Console writes 0 for every pid and tid."""
    return int(text or 0) or None
