"""The options that several commands share. Each also answers to the name that pytest has for it."""

from pathlib import Path
from typing import Annotated

import typer

BUILD_HELP = "An AAR (more AARs and jars joined with ','), Maven coordinates, or sample:NAME."

BuildSource = Annotated[str, typer.Argument(metavar="BUILD", help=BUILD_HELP, show_default=False)]
Devices = Annotated[
    list[str] | None,
    typer.Option(
        "--device",
        "--arthook-device",
        metavar="SEL",
        help="A serial, alias, model, filter, 'all' or a lab. Repeatable.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Plugins = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin",
        "--arthook-plugin",
        metavar="FILE",
        help="A Python file that adds adapters, victims, scenarios or signatures. Repeatable.",
    ),
]
SymbolDirs = Annotated[
    list[Path] | None,
    typer.Option(
        "--symbols",
        "--arthook-symbols",
        metavar="DIR",
        help="A folder of unstripped libraries. Repeatable.",
    ),
]
Victims = Annotated[
    list[str] | None,
    typer.Option("--victim", metavar="NAME", help="Only this victim. Repeatable."),
]
Mode = Annotated[
    str,
    typer.Option(
        "--mode",
        "--arthook-mode",
        metavar="MODE",
        help="shell (app_process), app or debuggable-app.",
    ),
]
Stall = Annotated[
    float,
    typer.Option(
        "--stall",
        "--arthook-stall",
        metavar="SECONDS",
        help="How long a process may make no progress before it counts as hung.",
    ),
]
LeaseWait = Annotated[
    float,
    typer.Option(
        "--lease-wait",
        "--arthook-lease-wait",
        metavar="SECONDS",
        help="How long to wait for a device that another run holds.",
    ),
]
Reconnect = Annotated[
    float,
    typer.Option(
        "--reconnect",
        "--arthook-reconnect",
        metavar="SECONDS",
        help="How long to wait for a device that was lost.",
    ),
]
TrustHammer = Annotated[
    bool,
    typer.Option(
        "--trust-hammer",
        "--arthook-trust-hammer",
        help="Let surviving the hammer pass where no probe can go.",
    ),
]
ResultsDir = Annotated[
    Path,
    typer.Option(
        "--results", "--arthook-results", metavar="DIR", help="Where tombstones and logs are saved."
    ),
]
Known = Annotated[
    Path | None,
    typer.Option(
        "--known",
        "--arthook-known",
        metavar="FILE",
        help="Known findings: only new or vanished ones fail.",
    ),
]
UpdateKnown = Annotated[
    bool, typer.Option("--update-known", help="Write this run's findings to the --known file.")
]
JunitFile = Annotated[
    Path | None,
    typer.Option("--junit", "--arthook-junit", metavar="FILE", help="Write a JUnit report."),
]
HtmlFile = Annotated[
    Path | None,
    typer.Option("--html", "--arthook-html", metavar="FILE", help="Write a self-contained page."),
]
Calls = Annotated[int, typer.Option(help="Calls in a run of the hammer, shared among the threads.")]
Threads = Annotated[int, typer.Option(help="Calling threads in a run of the hammer.")]
