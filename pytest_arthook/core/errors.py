"""Errors whose message is all that a user needs, so they are shown with no traceback."""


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
