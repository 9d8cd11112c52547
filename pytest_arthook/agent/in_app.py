"""Starts the agent inside an installed app, through `am instrument`."""

import base64
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from pytest_arthook.agent.endings import STATUS_OF_SIGNAL_0
from pytest_arthook.agent.events import START_TIMEOUT_S
from pytest_arthook.agent.launch import LAST_API_WITHOUT_MOVING_GC, Launch
from pytest_arthook.builds.host_apk import RUNNER, host_apk
from pytest_arthook.builds.programs import agent_program
from pytest_arthook.core import clock
from pytest_arthook.core.errors import DeviceError
from pytest_arthook.crashes.signals import SIGKILL
from pytest_arthook.devices.app import App, installed
from pytest_arthook.devices.device import Device, Process

KEPT_OTHER_LINES = 100
_STATUS = "INSTRUMENTATION_STATUS: "


class _Instrumented:
    def __init__(self, app: App, am: Process) -> None:
        self._app = app
        self._am = am
        self._other_lines: deque[str] = deque(maxlen=KEPT_OTHER_LINES)
        if (pid := self._read("pid=", START_TIMEOUT_S)) is None:
            raise DeviceError(app.device.name, f"the host app did not start: {self.stderr}")
        self.pid = int(pid)

    @property
    def stderr(self) -> str:
        return "\n".join([*self._other_lines, self._am.stderr])

    def read_line(self, timeout_s: float) -> str | None:
        return self._read("line=", timeout_s)

    def wait(self, timeout_s: float) -> int:
        """am says the same of every death, so only the agent's last word or the log tells which."""
        self._am.wait(timeout_s)
        return STATUS_OF_SIGNAL_0 + SIGKILL

    def signal(self, number: int, tid: int | None = None) -> bool:
        """The shell may signal an app only as that app, which only a debuggable one allows."""
        command = ["run-as", self._app.package, "sh", "-c", f"kill -{number} {tid or self.pid}"]
        return self._app.device.shell(command, check=False).status == 0

    def _read(self, key: str, timeout_s: float) -> str | None:
        deadline = clock.now() + timeout_s
        while (line := self._am.read_line(deadline - clock.now())) is not None:
            if line.startswith(_STATUS + key):
                return line[len(_STATUS + key) :]
            if not line.startswith("INSTRUMENTATION_STATUS_CODE"):
                self._other_lines.append(line)
        return None


class AppLauncher:
    """Installs each host app once. `close` removes them all."""

    def __init__(self, *, debuggable: bool, owner: str) -> None:
        """Launchers that take turns on one device have different owners, and so different apps."""
        self._owner = owner
        self._debuggable = debuggable
        self._apps: dict[tuple[str, str], App] = {}
        self._installed = ExitStack()

    def close(self) -> None:
        self._installed.close()
        self._apps.clear()

    @contextmanager
    def __call__(self, device: Device, launch: Launch) -> Iterator[_Instrumented]:
        _require_what_it_needs(device, launch)
        app = self._app(device, launch)
        arguments = base64.urlsafe_b64encode("\0".join(launch.arguments).encode()).decode()
        component = f"{app.package}/{RUNNER}"
        # An app with no library of its own would run under the device's first ABI.
        abi = ("--abi", launch.abi)
        command = ["am", "instrument", "-w", "-r", *abi, "-e", "arguments", arguments, component]
        try:
            with device.spawn(command) as am:
                yield _Instrumented(app, am)
        finally:
            with suppress(DeviceError):
                app.dismiss_dialogs()

    def _app(self, device: Device, launch: Launch) -> App:
        jars = [program.jar for program in (agent_program(), *launch.programs)]
        if (build := launch.build) is not None:
            jars.append(build.jar(launch.probes))
        apk = host_apk(
            jars,
            launch.victims.dex,
            launch.libraries,
            abi=launch.abi,
            debuggable=self._debuggable,
            owner=self._owner,
        )
        if (key := (device.name, apk.package)) not in self._apps:
            self._apps[key] = self._installed.enter_context(
                installed(device, apk.path, apk.package, is_ours=True)
            )
        return self._apps[key]


def _require_what_it_needs(device: Device, launch: Launch) -> None:
    scenario = launch.settings["scenario"]
    is_stress = scenario.startswith(("arthook.stress.", "arthook.engine."))
    if (is_stress or launch.probes) and device.api <= LAST_API_WITHOUT_MOVING_GC:
        raise DeviceError(
            device.name,
            "up to Android 7 no GC moves a class in an app that is in use, and an app cannot "
            "choose its collector. Use the mode `shell` there.",
        )
