"""A lab that is started again if it is killed, as a phone comes back from a reboot."""

from contextlib import ExitStack
from pathlib import Path

from pytest_arthook.core import progress
from pytest_arthook.devices.device import Device
from pytest_arthook.lab.running import running_lab
from pytest_arthook.lab.spec import LabSpec


class LabDevice(Device):
    def __init__(self, spec: LabSpec, name: str) -> None:
        self._spec = spec
        self._running = ExitStack()
        started = self._running.enter_context(running_lab(spec, name))
        super().__init__(started.server, started.serial, name, started.info)

    def close(self) -> None:
        self._running.close()

    def look_for_it(self) -> None:
        # Its adb server's socket is reached through its first process.
        if Path(self.server.address.partition(":")[2]).parent.exists():
            return
        progress.say(f"{self.name} was killed, so it is started again")
        self._running.close()
        self.server = self._running.enter_context(running_lab(self._spec, self.name)).server
        vars(self).pop("adb", None)
