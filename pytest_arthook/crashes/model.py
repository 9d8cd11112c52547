"""One crash, whether it was caught live or pasted from a bug report."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from pytest_arthook.crashes.demangle import demangle

Kind = Literal["native", "java", "anr"]
MAX_LOG_LINES = 200


@dataclass(frozen=True)
class InlinedCall:
    function: str
    file: str | None = None
    line: int | None = None


@dataclass(frozen=True)
class Frame:
    module: str | None = None
    # As printed, so it may be mangled.
    symbol: str | None = None
    offset: int | None = None
    pc: int | None = None
    build_id: str | None = None
    file: str | None = None
    line: int | None = None
    # Innermost first. They are not frames, so that symbols do not change a signature's depth.
    inlined: tuple[InlinedCall, ...] = ()

    @property
    def function(self) -> str | None:
        return demangle(self.symbol) if self.symbol else None

    def to_json(self) -> dict[str, Any]:
        inlined = [asdict(call) for call in self.inlined]
        return {**vars(self), "function": self.function, "inlined": inlined}


@dataclass(frozen=True)
class Crash:
    kind: Kind
    pid: int | None = None
    tid: int | None = None
    process: str | None = None
    thread: str | None = None
    abi: str | None = None
    fingerprint: str | None = None
    timestamp: str | None = None
    signal: str | None = None
    code: str | None = None
    fault_addr: int | None = None
    # A native crash's `Cause:` line, an exception's message, or an ANR's reason.
    cause: str | None = None
    abort_message: str | None = None
    exception: str | None = None
    registers: Mapping[str, int] = field(default_factory=dict)
    frames: tuple[Frame, ...] = ()
    notes: tuple[str, ...] = ()
    # The second of the day at which the log has it. It tells two crashes of a reused pid apart.
    logged_at: int | None = None
    # What the process logged just before, which a diagnosis may need.
    log: tuple[str, ...] = field(default=(), compare=False, repr=False)
    # Given only where it is not 4 KB.
    page_size: int | None = None
    # The frames, if any, are what ART logged as it aborted: no dump's stack was found.
    from_abort_log: bool = False

    def to_json(self) -> dict[str, Any]:
        frames = [frame.to_json() for frame in self.frames]
        plain = {
            name: value for name, value in vars(self).items() if name not in ("logged_at", "log")
        }
        return {
            **plain,
            "registers": dict(self.registers),
            "notes": list(self.notes),
            "frames": frames,
            "frame_count": len(frames),
            "top_frame": frames[0] if frames else None,
        }
