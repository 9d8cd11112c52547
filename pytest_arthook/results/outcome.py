"""How one agent process ended."""

from dataclasses import dataclass, field
from enum import Enum

from pytest_arthook.crashes.diagnosis import Diagnosis
from pytest_arthook.crashes.model import Crash
from pytest_arthook.crashes.stack import signature


class Outcome(str, Enum):
    PASSED = "passed"
    SKIPPED = "skipped"
    CRASHED = "crashed"
    THREW = "threw"
    HUNG = "hung"
    WRONG_VALUE = "wrong-value"
    HOOK_MISSED = "hook-missed"
    OUT_OF_MEMORY = "out-of-memory"
    LEAKED_GUARD = "leaked-guard"
    LEAKED = "leaked"
    BLOCKS_CALLERS = "blocks-callers"
    GUARD_OFF = "guard-off"
    BAD_PACKAGE = "bad-package"
    FAILED_TO_START = "failed-to-start"
    INCONCLUSIVE = "inconclusive"
    DEVICE_LOST = "device-lost"
    # Trouble of the host, the lab or the adapter.
    ERROR = "error"

    def __str__(self) -> str:
        return self.value

    @property
    def is_fault(self) -> bool:
        """Says something against the build, as opposed to saying nothing."""
        return self not in _NO_FAULT


_NO_FAULT = {
    Outcome.PASSED,
    Outcome.SKIPPED,
    Outcome.INCONCLUSIVE,
    Outcome.DEVICE_LOST,
    Outcome.ERROR,
}


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    detail: str = ""
    exception: str | None = None
    java_stack: str = ""
    # The one that crashed or threw.
    thread: str = ""
    crash: Crash | None = None
    diagnosis: Diagnosis | None = None
    tombstone: str | None = field(default=None, repr=False)
    log: str = field(default="", repr=False)
    # What a framework that did not start had logged.
    warnings: tuple[str, ...] = ()
    # And the names of ART that it has, and its device's libart lacks.
    missing_names: tuple[str, ...] = ()

    def __getstate__(self) -> dict[str, object]:
        """An xdist worker has saved the long texts, and does not send them."""
        return {**vars(self), "tombstone": None, "log": ""}

    @property
    def signature(self) -> str:
        """The same for two endings that have one cause, whatever the run."""
        if self.outcome is Outcome.CRASHED:
            return signature(self.crash) if self.crash else self.detail
        if self.outcome is Outcome.THREW:
            return f"threw {self.exception}"
        return str(self.outcome)
