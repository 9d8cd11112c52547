"""`arthook devices`."""

from dataclasses import asdict
from typing import Annotated

import typer

from pytest_arthook.builds.staging import remove_staged
from pytest_arthook.cli import options
from pytest_arthook.cli.output import finish
from pytest_arthook.devices.device import HOME, Device
from pytest_arthook.devices.discovery import Attached, discover, identity
from pytest_arthook.devices.leases import Lease
from pytest_arthook.devices.server import AdbServer
from pytest_arthook.results.judge import Answer


def command(
    clean: Annotated[
        bool, typer.Option("--clean", help=f"Remove {HOME} from each device that is free.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """List the attached devices, and who is using them."""
    server = AdbServer.from_environment()
    listed = [(each, _holder(server, each, clean=clean)) for each in discover(server)]
    content = [
        {
            **(asdict(each.info) if each.info else {}),
            "serial": each.serial,
            "problem": each.problem,
            "held_by": holder,
        }
        for each, holder in listed
    ]
    lines = [
        str(each)
        + (f", ART {each.info.art_version}" if each.info else "")
        + (f"; held by {holder}" if holder else "")
        for each, holder in listed
    ]
    text = "\n".join(lines) or "No device is attached. `arthook lab list` shows the labs."
    finish(Answer.GOOD, {"devices": content}, text, as_json=as_json)


def _holder(server: AdbServer, attached: Attached, *, clean: bool) -> str | None:
    if attached.info is None:
        return None
    lease = Lease(identity(attached.serial, attached.info), attached.serial)
    if not lease.try_to_take():
        return lease.holder()
    try:
        if clean:
            remove_staged(Device(server, attached.serial))
    finally:
        lease.release()
    return None
