"""Errors whose message is all that a user needs, so they are shown with no traceback."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager


class ArthookError(Exception):
    """Something kept the tool from an answer."""


class UsageError(ArthookError):
    """An option, a selector or a file that the user gave is wrong."""


class ToolError(ArthookError):
    """A host program is missing, failed or ran out of time."""


class BuildError(ArthookError):
    """A build cannot be read, compiled or staged."""


class LabError(ArthookError):
    """The lab cannot be assembled or started, or lacks something that a phone has."""


class DeviceError(ArthookError):
    """A device refused or failed a request."""

    def __init__(self, device: str, problem: str) -> None:
        super().__init__(device, problem)
        self.device = device
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.device}: {self.problem}"


class DeviceTimeout(DeviceError):
    """A device that is still there did not answer by the deadline."""


class DeviceLost(DeviceError):
    """A device was unplugged or rebooted, or adb went away. Never a pass and never a crash."""


@contextmanager
def host_errors() -> Iterator[None]:
    """Turns what the host's system refuses into a message."""
    try:
        yield
    except OSError as error:
        raise host_error(error) from error


def host_error(error: OSError) -> ToolError:
    # Python says the second when it cannot write to any.
    if error.errno in (errno.ENOSPC, errno.EDQUOT) or "No usable temporary" in str(error):
        return ToolError(
            f"a disk of this host is full: {error}. Make room in the temporary folder and the "
            "cache, or move them with TMPDIR and ARTHOOK_CACHE."
        )
    if isinstance(error, BrokenPipeError):
        return ToolError("the pipe that it writes to was closed before all was written")
    return ToolError(f"this host refused a request: {error}")
