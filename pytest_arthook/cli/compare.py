"""`arthook compare`."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from pytest_arthook.cli import options
from pytest_arthook.cli.on_devices import framework, open_rig, record_of, settings_of
from pytest_arthook.cli.output import FINDING, GOOD, NO_ANSWER, finish
from pytest_arthook.devices.leases import DEFAULT_WAIT_S
from pytest_arthook.reports.files import ReportFiles
from pytest_arthook.reports.record import DEFAULT_RESULTS_DIR, Record
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.slots import Slot
from pytest_arthook.stress.compare import DEFAULT_RUNS, Comparison, compare
from pytest_arthook.stress.hammer import Load
from pytest_arthook.stress.target import DEFAULT_RECONNECT_S, DEFAULT_STALL_S
from pytest_arthook.stress.verdict import Verdict, worst
from pytest_arthook.stress.victims import victim_names

_STATUSES = {Verdict.FIXED: GOOD, Verdict.NOT_FIXED: FINDING}


def command(
    repro: Annotated[str, typer.Argument(help="The build with the fault.", show_default=False)],
    fixed: Annotated[
        str, typer.Argument(help="The build that should be rid of it.", show_default=False)
    ],
    devices: options.Devices = None,
    window: Annotated[
        str | None,
        typer.Option(metavar="METHOD", help="Judge only the windows that reach into this method."),
    ] = None,
    victims: options.Victims = None,
    runs: Annotated[
        int, typer.Option(min=1, max=1000, help="Runs of the hammer, where no probe finds a fault.")
    ] = DEFAULT_RUNS,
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
    junit: options.JunitFile = None,
    html: options.HtmlFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Give two builds the same provocation, and say whether the second is a fix."""
    specs, files = [framework(repro), framework(fixed)], ReportFiles(junit=junit, html=html)
    if specs[0].id == specs[1].id:
        specs = [replace(specs[0], name="repro"), replace(specs[1], name="fixed")]
    files.check()
    pairs: dict[str, Comparison] = {}
    records: list[Record] = []
    settings = settings_of(
        specs, devices, plugins, symbols, mode, lease_wait, reconnect, stall, trust_hammer
    )
    with open_rig(settings) as rig:
        names = list(dict.fromkeys(victims or victim_names(rig.hooks)))
        load = Load(calls, threads, names[0])
        for slot in rig.plan.slots:
            started, (before, after) = time.monotonic(), rig.plan.builds
            targets = rig.target(slot, before), rig.target(slot, after)
            pairs[slot.name] = compare(*targets, before, names, load, only_window=window, runs=runs)
            records += _records(rig, slot, pairs[slot.name], results, started)
    files.write(records)
    verdict = worst(pair.verdict for pair in pairs.values())
    content = {
        "verdict": verdict.value,
        "windows": [
            {**each.to_json(), "device": name}
            for name, pair in pairs.items()
            for each in pair.rulings
        ],
        "warnings": list(dict.fromkeys(each for pair in pairs.values() for each in pair.warnings)),
        "devices": [{"device": name, **pair.to_json()} for name, pair in pairs.items()],
    }
    shown = [f"{each['build']} on {each['device']}: {each['text']}" for each in records]
    text = "\n\n".join([*shown, f"verdict: {verdict}"])
    finish(_STATUSES.get(verdict, NO_ANSWER), content, text, as_json=as_json)


def _records(rig: Rig, slot: Slot, pair: Comparison, results: Path, started: float) -> list[Record]:
    """The repro's faults are expected. The fixed build's result carries the verdict."""
    repro, fixed = (
        record_of("compare", slot, build, swept, results, started)
        for build, swept in zip(rig.plan.builds, (pair.repro, pair.fixed), strict=True)
    )
    if repro["findings"]:
        repro["status"] = "xfailed"
    rulings = [
        f"{each.verdict} on {slot.name}: {each.subject}: {each.reason}" for each in pair.rulings
    ]
    fixed["text"] = "\n".join(
        [fixed["text"], "", *(f"warning: {each}" for each in pair.warnings), *rulings]
    )
    fixed.update(
        status="passed" if pair.verdict is Verdict.FIXED else "failed", outcome=pair.verdict.value
    )
    return [repro, fixed]
