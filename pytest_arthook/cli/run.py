"""`arthook run`."""

from pathlib import Path
from typing import Annotated

import typer

from pytest_arthook.cli import options
from pytest_arthook.cli.on_devices import (
    framework,
    on_each_device,
    open_rig,
    settings_of,
    status_of,
    texts_of,
)
from pytest_arthook.cli.output import finish
from pytest_arthook.devices.leases import DEFAULT_WAIT_S
from pytest_arthook.reports.record import DEFAULT_RESULTS_DIR
from pytest_arthook.stress.target import DEFAULT_RECONNECT_S
from pytest_arthook.stress.user_main import DEFAULT_TIMEOUT_S, run_main


def command(
    build: options.BuildSource,
    source: Annotated[Path, typer.Argument(metavar="MAIN.java", show_default=False)],
    arguments: Annotated[list[str] | None, typer.Argument(show_default=False)] = None,
    devices: options.Devices = None,
    timeout: Annotated[
        float, typer.Option(min=1, max=86400, metavar="SECONDS", help="After this it has hung.")
    ] = DEFAULT_TIMEOUT_S,
    plugins: options.Plugins = None,
    symbols: options.SymbolDirs = None,
    mode: options.Mode = "shell",
    lease_wait: options.LeaseWait = DEFAULT_WAIT_S,
    reconnect: options.Reconnect = DEFAULT_RECONNECT_S,
    results: options.ResultsDir = DEFAULT_RESULTS_DIR,
    as_json: options.AsJson = False,
) -> None:
    """Run your own main against a build."""
    settings = settings_of(
        [framework(build)], devices, plugins, symbols, mode, lease_wait, reconnect
    )
    with open_rig(settings) as rig:
        records = on_each_device(
            rig, "run", results, lambda on: run_main(on, source, arguments or [], timeout)
        )
    text = "".join(record["output"] for record in records) + texts_of(records)
    finish(status_of(records), {"results": records}, text, as_json=as_json)
