"""`arthook hammer`."""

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
from pytest_arthook.stress.hammer import Load
from pytest_arthook.stress.moving_gc import stress_calls
from pytest_arthook.stress.target import DEFAULT_RECONNECT_S, DEFAULT_STALL_S


def command(
    build: options.BuildSource,
    devices: options.Devices = None,
    victim: Annotated[str, typer.Option(metavar="NAME", help="The victim to call.")] = Load.victim,
    calls: options.Calls = Load.calls,
    threads: options.Threads = Load.threads,
    plugins: options.Plugins = None,
    symbols: options.SymbolDirs = None,
    mode: options.Mode = "shell",
    lease_wait: options.LeaseWait = DEFAULT_WAIT_S,
    reconnect: options.Reconnect = DEFAULT_RECONNECT_S,
    stall: options.Stall = DEFAULT_STALL_S,
    trust_hammer: options.TrustHammer = False,
    results: options.ResultsDir = DEFAULT_RESULTS_DIR,
    as_json: options.AsJson = False,
) -> None:
    """Call through the shipped build while another thread collects. Surviving proves little."""
    load = Load(calls, threads, victim)
    settings = settings_of(
        [framework(build)],
        devices,
        plugins,
        symbols,
        mode,
        lease_wait,
        reconnect,
        stall,
        trust_hammer,
    )
    with open_rig(settings) as rig:
        records = on_each_device(
            rig, "hammer", results, lambda on: stress_calls(on, load, probes=False)
        )
    finish(status_of(records), {"results": records}, texts_of(records), as_json=as_json)
