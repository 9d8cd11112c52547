"""`arthook sweep`."""

from typing import Annotated

import typer

from pytest_arthook.cli import options
from pytest_arthook.cli.known_file import KnownFile
from pytest_arthook.cli.on_devices import (
    framework,
    on_each_device,
    open_rig,
    settings_of,
    status_of,
)
from pytest_arthook.cli.output import finish
from pytest_arthook.core.errors import UsageError
from pytest_arthook.devices.leases import DEFAULT_WAIT_S
from pytest_arthook.reports.files import ReportFiles
from pytest_arthook.reports.record import DEFAULT_RESULTS_DIR, Record
from pytest_arthook.stress.armings import Arming
from pytest_arthook.stress.sites import sites_by_id
from pytest_arthook.stress.sweep import Sweep, replay_site, sweep
from pytest_arthook.stress.target import DEFAULT_RECONNECT_S, DEFAULT_STALL_S, Target
from pytest_arthook.stress.victims import victim_names


def command(
    build: options.BuildSource,
    devices: options.Devices = None,
    victims: options.Victims = None,
    site: Annotated[
        str | None,
        typer.Option(metavar="STEP:ID:HIT", help="Arm only this probe, as a replay does."),
    ] = None,
    known: options.Known = None,
    update_known: options.UpdateKnown = False,
    plugins: options.Plugins = None,
    symbols: options.SymbolDirs = None,
    mode: options.Mode = "shell",
    lease_wait: options.LeaseWait = DEFAULT_WAIT_S,
    reconnect: options.Reconnect = DEFAULT_RECONNECT_S,
    stall: options.Stall = DEFAULT_STALL_S,
    trust_hammer: options.TrustHammer = False,
    results: options.ResultsDir = DEFAULT_RESULTS_DIR,
    junit: options.JunitFile = None,
    html: options.HtmlFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Find every place in a build where a GC does harm."""

    def run(target: Target) -> Sweep:
        names = list(dict.fromkeys(victims or victim_names(target.hooks)))
        if site is None:
            return sweep(target, names)
        return replay_site(target, Arming.parse(site, names[0], sites_by_id(target.build)))

    if site is not None and known is not None:
        raise UsageError("--site cannot go with --known: every other finding would seem to vanish")
    known_file, files = KnownFile(known, update=update_known), ReportFiles(junit=junit, html=html)
    files.check()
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
        records = on_each_device(rig, "sweep", results, run)
    files.write(records)
    status = status_of(records, known_file.keys_after(records))
    content = {
        "sites_reached": max(record["sites_reached"] for record in records),
        **{
            name: [
                {**each, "device": record["device"]} for record in records for each in record[name]
            ]
            for name in ("windows", "allocations")
        },
        "processes": sum(record["processes"] for record in records),
        "results": records,
    }
    finish(
        status,
        content,
        "\n\n".join([*map(_text, records), *known_file.changes(records)]),
        as_json=as_json,
    )


def _text(record: Record) -> str:
    lines = [record["text"], ""]
    for each in record["allocations"]:
        variable = f" {each['variable']}" if each["variable"] else ""
        place = f"{each['class']}.{each['method']}" + (
            f", line {each['line']}" if each["line"] else ""
        )
        lines.append(
            f"a call of the {each['victim']} victim allocates "
            f"{each['count']} x {each['type']}{variable} in {place}"
        )
    lines.append(
        f"{record['build']} on {record['device']}: {record['outcome']}; sites reached: "
        f"{record['sites_reached']}, windows: {len(record['windows'])}, "
        f"processes: {record['processes']}"
    )
    return "\n".join(
        [*lines, *(f"  {each['description']}: {each['signature']}" for each in record["windows"])]
    )
