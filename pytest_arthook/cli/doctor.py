"""`arthook doctor`."""

import json
import platform
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import typer

from pytest_arthook.api.session import open_rig
from pytest_arthook.cli import options
from pytest_arthook.cli.output import finish
from pytest_arthook.core.errors import ArthookError
from pytest_arthook.core.files import require_replaceable
from pytest_arthook.core.options import Group, completed
from pytest_arthook.results.judge import Answer
from pytest_arthook.rig.settings import Settings
from pytest_arthook.scenarios.self_test import Check, self_test
from pytest_arthook.toolchain import jvm

# A zip whose first file is doctor.json.
_BUNDLE_HEAD = re.compile(rb"(?s)PK\x03\x04.{26}doctor\.json")
_HOST_NEEDS: dict[str, Callable[[], Path]] = {
    "java": lambda: jvm.jdk_tool("java"),
    "javac": lambda: jvm.jdk_tool("javac"),
    "d8": jvm.d8_jar,
    "android.jar": jvm.android_jar,
}


@options.takes(Group.DEVICE)
def command(
    bundle: Annotated[
        Path, typer.Option(metavar="FILE", help="Where to save the zip for a bug report.")
    ] = Path("arthook-doctor.zip"),
    as_json: options.AsJson = False,
    **given: Any,
) -> None:
    """Check this host, then prove the tool on a device, with no AAR and no NDK."""
    require_replaceable(bundle, "bundle of `arthook doctor`", _BUNDLE_HEAD.match)
    checks = list(_check_host())
    if all(check.passed for check in checks):
        checks += _check_devices(Settings(completed(given)))
    content = {
        "pytest_arthook": version("pytest-arthook"),
        "host": f"{platform.platform()}, Python {platform.python_version()}",
        "checks": [
            {name: value for name, value in asdict(each).items() if name != "files"}
            for each in checks
        ],
        "bundle": str(bundle),
    }
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("doctor.json", json.dumps(content, indent=1))
        for number, check in enumerate(checks):
            for name, text in check.files.items():
                archive.writestr(f"{number}-{check.name}-{name}", text)
    lines = [
        f"{'ok' if each.passed else 'FAILED':6}  {each.where}: {each.name}: {each.detail}"
        for each in checks
    ]
    lines.append(f"saved {bundle}; it holds the device's log, so read it before you share it")
    finish(
        Answer.GOOD if all(check.passed for check in checks) else Answer.NO_ANSWER,
        content,
        "\n".join(lines),
        as_json=as_json,
    )


def _check_host() -> Iterator[Check]:
    for name, find in _HOST_NEEDS.items():
        try:
            yield Check("host", name, True, str(find()))
        except ArthookError as error:
            yield Check("host", name, False, str(error))


def _check_devices(settings: Settings) -> Iterator[Check]:
    try:
        with open_rig(settings) as rig:
            rig.lease_all()
            for slot in rig.plan.slots:
                yield Check(
                    slot.name,
                    "found",
                    True,
                    f"API {slot.info.api}, ART {slot.info.art_version}",
                    {"info.json": json.dumps(asdict(slot.info), indent=1)},
                )
                yield from self_test(rig.target(slot, None))
    except ArthookError as error:
        yield Check("devices", "usable", False, str(error))
