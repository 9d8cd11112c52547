"""`arthook check`: the built-in suite, through pytest in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from pytest_arthook.cli import options
from pytest_arthook.cli.known_file import KnownFile
from pytest_arthook.cli.on_devices import framework, status_of
from pytest_arthook.cli.output import NO_ANSWER, finish
from pytest_arthook.core.errors import ToolError
from pytest_arthook.devices.leases import DEFAULT_WAIT_S
from pytest_arthook.reports.files import ReportFiles
from pytest_arthook.reports.record import DEFAULT_RESULTS_DIR, Record
from pytest_arthook.stress.target import DEFAULT_RECONNECT_S, DEFAULT_STALL_S

SUITE = Path(__file__).parent.parent / "suite"
# Every step has a deadline of its own. This is for pytest itself.
TIMEOUT_S = 24 * 3600
STOP_TIMEOUT_S = 30
_PYTEST_RAN_EVERY_TEST = (0, 1)


def command(
    build: options.BuildSource,
    devices: options.Devices = None,
    scenarios: Annotated[
        list[str] | None,
        typer.Option(
            "--scenario",
            "--arthook-scenario",
            metavar="NAME",
            help="Only this scenario. Repeatable.",
        ),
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
    """Run the conformance suite on a build."""
    framework(build)
    known_file, files = KnownFile(known, update=update_known), ReportFiles(junit=junit, html=html)
    files.check()
    values: dict[str, Sequence[object] | None] = {
        "build": [build],
        "device": devices,
        "scenario": scenarios,
        "plugin": plugins,
        "symbols": symbols,
        "mode": [mode],
        "lease-wait": [lease_wait],
        "reconnect": [reconnect],
        "stall": [stall],
        "results": [results],
        "known": [known] if known and not update_known else [],
    }
    words = [f"--arthook-{name}={each}" for name, given in values.items() for each in given or ()]
    words += ["--arthook-trust-hammer"] if trust_hammer else []
    words += ["-n", "auto"] if devices and (len(devices) > 1 or devices == ["all"]) else []
    records, is_whole = _run_suite(words)
    files.write(records)
    status = status_of(records, known_file.keys_after(records)) if is_whole else NO_ANSWER
    changes = known_file.changes(records)
    finish(
        status,
        {"scenarios": records, "known": changes},
        "\n".join([*_lines(records), *changes]),
        as_json=as_json,
    )


def _run_suite(words: list[str]) -> tuple[list[Record], bool]:
    """The results, and whether every scenario has one."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "results.json")
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-c",
            str(SUITE / "pytest.ini"),
            f"--rootdir={Path.cwd()}",
        ]
        command += [
            "--noconftest",
            "-p",
            "no:cacheprovider",
            "-p",
            "pytest_arthook.plugin",
            "-p",
            "xdist.plugin",
        ]
        command += [
            "-p",
            "no:terminalprogress",
            "-q",
            "--tb=no",
            "--no-summary",
            f"--arthook-json={report}",
        ]
        env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
        with subprocess.Popen(
            [*command, *words, "--pyargs", "pytest_arthook.suite"], stdout=sys.stderr, env=env
        ) as child:
            status = _wait(child)
        records = json.loads(report.read_bytes())["results"] if report.exists() else []
    if not records:
        raise ToolError("the suite did not run; the reason is above")
    return records, status in _PYTEST_RAN_EVERY_TEST


def _wait(child: "subprocess.Popen[bytes]") -> int:
    try:
        return child.wait(TIMEOUT_S)
    except (KeyboardInterrupt, subprocess.TimeoutExpired):
        # A terminal has told it already, and a second Ctrl-C would cut its clean-up short.
        with suppress(subprocess.TimeoutExpired):
            return child.wait(2)
        child.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            return child.wait(STOP_TIMEOUT_S)
        child.kill()
        return child.wait(STOP_TIMEOUT_S)


def _lines(records: Sequence[Record]) -> list[str]:
    failed = [each for each in records if each["status"] in ("failed", "error")]
    lines = [f"== {each['name']} on {each['device']}\n{each['text']}\n" for each in failed]
    widths = {key: max(len(each[key]) for each in records) for key in ("name", "device", "outcome")}
    for each in records:
        cells = [each[key].ljust(width) for key, width in widths.items()]
        lines.append("  ".join([*cells, each["detail"][:200]]))
        lines += [f"  {note}" for note in each["notes"] if each not in failed]
    return lines
