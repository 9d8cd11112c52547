"""`arthook lab`."""

import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from pytest_arthook.cli import options
from pytest_arthook.cli.output import finish, print_json
from pytest_arthook.core.files import require_replaceable
from pytest_arthook.lab import store
from pytest_arthook.lab.image import image, image_key, is_built
from pytest_arthook.lab.running import running_lab
from pytest_arthook.lab.spec import LABS, LabSpec, is_lab_name, lab_named
from pytest_arthook.results.judge import Answer

_GZIP = 16 + zlib.MAX_WBITS

command = typer.Typer(
    help="Build, list, start, export, import and remove labs.", invoke_without_command=True
)

Name = Annotated[str, typer.Argument(metavar="LAB", help=f"One of: {', '.join(LABS)}.")]
Archive = Annotated[Path, typer.Argument(metavar="FILE.tar.gz", show_default=False)]


@command.callback()
def without_a_verb(context: typer.Context, as_json: options.AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_labs(as_json)


@command.command("list")
def list_labs(as_json: options.AsJson = False) -> None:
    """Show the labs, and which are built."""
    lines = [
        f"{s.name:16} {'built' if is_built(s) else 'not built':10} {s.description}"
        for s in LABS.values()
    ]
    finish(
        Answer.GOOD,
        {"labs": [_about(spec) for spec in LABS.values()]},
        "\n".join(lines),
        as_json=as_json,
    )


@command.command()
def build(name: Name = "lab", as_json: options.AsJson = False) -> None:
    """Assemble a lab now, not on its first use."""
    spec = _spec(name)
    root = image(spec)
    finish(Answer.GOOD, _about(spec), f"{spec.name} is built, in {root}", as_json=as_json)


@command.command()
def start(
    name: Name = "lab",
    hours: Annotated[float, typer.Option(min=0, max=1000, help="Stop by itself after this.")] = 12,
    as_json: options.AsJson = False,
) -> None:
    """Run a lab until Ctrl-C, for use with adb by hand."""
    spec = _spec(name)
    with running_lab(spec) as device, suppress(KeyboardInterrupt):
        if as_json:
            print_json(
                {
                    **_about(spec),
                    "adb_server_socket": device.server.address,
                    "serial": device.serial,
                }
            )
        else:
            print(
                f"{spec.name} is running. In another shell:\n"
                f"export ADB_SERVER_SOCKET={device.server.address}\nadb shell"
            )
        sys.stdout.flush()
        time.sleep(hours * 3600)


@command.command()
def export(name: Name, file: Archive, as_json: options.AsJson = False) -> None:
    """Save a lab as one file, building it if need be."""
    spec = _spec(name)
    require_replaceable(file, "exported lab", _is_an_export)
    store.export_lab(spec, file)
    finish(Answer.GOOD, _about(spec), f"saved {spec.name} as {file}", as_json=as_json)


@command.command("import")
def import_(file: Archive, as_json: options.AsJson = False) -> None:
    """Restore a lab that was exported. Its programs will run as you, so trust the file."""
    specs = store.import_lab(file)
    text = f"restored {', '.join(spec.name for spec in specs)}"
    finish(Answer.GOOD, {"labs": [_about(spec) for spec in specs]}, text, as_json=as_json)


@command.command()
def remove(name: Name, as_json: options.AsJson = False) -> None:
    """Remove a lab. What it was assembled from stays in the cache."""
    spec = _spec(name)
    text = f"removed {spec.name}" if store.remove_lab(spec) else f"{spec.name} was not built"
    finish(Answer.GOOD, _about(spec), text, as_json=as_json)


def _is_an_export(head: bytes) -> bool:
    """A gzipped tar begins with the name of its first folder."""
    with suppress(zlib.error):
        start = zlib.decompressobj(_GZIP).decompress(head)
        return any(start.startswith(f"{each.image_name}-".encode()) for each in LABS.values())
    return False


def _spec(name: str) -> LabSpec:
    return lab_named(name if is_lab_name(name) else f"lab:{name}")


def _about(spec: LabSpec) -> dict[str, Any]:
    about = {
        "name": spec.name,
        "description": spec.description,
        "api": spec.api,
        "abi": spec.cpu.abi,
    }
    return {**about, "built": is_built(spec), "key": image_key(spec)}
