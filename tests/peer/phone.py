"""A phone for the peer: a lab, with the properties and the commands of some Android version."""

import re
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pytest_arthook.builds.programs import compile_program
from pytest_arthook.devices.device import Device
from pytest_arthook.lab.running import running_lab
from pytest_arthook.lab.spec import LABS
from pytest_arthook.toolchain.android_tools import build_tool
from tests.peer.profiles import Profile

HERE = Path(__file__).parent
HOME = "/data/phone"


@dataclass
class Phone:
    profile: Profile
    lab: Device
    state: str = "device"
    # How long after the process's death its dump reaches the log.
    dump_delay_s: float = 0
    # The lines that never reach its log. No source: vendors are said to drop some.
    drops: bytes = rb"(?!)"
    requests: list = field(default_factory=list)
    pushed: list = field(default_factory=list)

    def script(self, command):
        settings = f"API={self.profile.api} PAGE={self.profile.page_bytes} ABIS={self.profile.abis}"
        return f"export PHONE={HOME} PATH={HOME}/bin:$PATH {settings}; {command}"

    def receive(self, path, content):
        self.pushed.append(path)
        self.lab.push(content, path)
        if path.endswith(".apk"):
            for name, text in _verified(content).items():
                self.lab.push(text.encode(), f"{HOME}/{name}")
            framework = compile_program(sorted((HERE / "java").iterdir()))
            self.lab.push(framework.jar, f"{HOME}/framework.jar")

    def installed(self):
        return self.lab.shell(f"ls {HOME}/apps").stdout.split()

    def history(self):
        """The runtimes that were started, for a test that has to wait for one."""
        return self.lab.shell(f"cat {HOME}/history", check=False).stdout

    def set_property(self, name, value):
        self.lab.shell(f"echo '[{name}]: [{value}]' >> /dev/properties")


@contextmanager
def running_phone(profile, serial):
    with running_lab(LABS[profile.lab]) as lab:
        lab.shell(f"mkdir -p {HOME}/apps")
        lab.push(profile.properties(serial).encode(), "/dev/properties")
        for command in (HERE / "bin").iterdir():
            lab.push(command, f"{HOME}/bin/{command.name}", 0o755)
        yield Phone(profile, lab)


def _verified(apk):
    """apksigner wants v1 for Android 5 and 6, and v2 from target 30.

    So does ApkSignatureVerifier.java in frameworks/base.
    """
    with tempfile.NamedTemporaryFile(suffix=".apk") as file:
        file.write(apk)
        file.flush()
        build_tool("apksigner", "verify", file.name)
        badging = build_tool("aapt", "dump", "badging", file.name)

    def said(pattern):
        return found[1] if (found := re.search(pattern, badging)) else ""

    package, activity = said("package: name='(.*?)'"), said("launchable-activity: name='(.*?)'")
    target = said("targetSdkVersion:'(.*?)'") or said("sdkVersion:'(.*?)'")
    return {"pending": package, "activity": f"{package}/{activity}", "target": target}
