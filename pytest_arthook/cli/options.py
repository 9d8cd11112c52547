"""The options that several commands share. Each also answers to the name that pytest has for it."""

import inspect
from collections.abc import Callable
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
Scenarios = Annotated[
    list[str] | None,
    typer.Option(
        "--scenario",
        "--arthook-scenario",
        metavar="NAME",
        help="This scenario, or all. Repeatable.",
    ),
]
Jobs = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=64,
        metavar="N",
        help="How many labs share the work. Else one for each core.",
    ),
]
Share = Annotated[
    bool,
    typer.Option(
        "--share", "--arthook-share", help="Phones of one kind share the work, and give one result."
    ),
]
Rivals = Annotated[
    list[str] | None,
    typer.Option(
        "--rival",
        metavar="NAME",
        help="What another thread does at each site: gc (the default), call, unhook, hook, stack, "
        "suspend or all. Repeatable.",
    ),
]
Stages = Annotated[
    list[str] | None,
    typer.Option("--stage", metavar="NAME", help="Only install, call or remove. Repeatable."),
]
Skip = Annotated[
    list[str] | None,
    typer.Option(metavar="PACKAGE-OR-LIBRARY", help="Put no probe in this. Repeatable."),
]
Exhaustive = Annotated[
    bool, typer.Option("--exhaustive", help="Arm every site, and take no short cut.")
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
Ballast = Annotated[
    bool, typer.Option(help="Whether garbage is laid below the victim, for mark-compact.")
]

OF_EVERY_DEVICE = ("devices", "mode", "lease_wait", "reconnect")
OF_EVERY_BUILD = (*OF_EVERY_DEVICE, "plugins", "symbols", "results")
OF_EVERY_STRESS = (*OF_EVERY_BUILD, "stall", "trust_hammer")
OF_SHARING = ("jobs", "share")
OF_EVERY_SWEEP = (
    *OF_EVERY_STRESS,
    "victims",
    "rivals",
    "stages",
    "skip",
    "exhaustive",
    *OF_SHARING,
)

_Command = Callable[..., None]


def shared(*names: str) -> Callable[[_Command], _Command]:
    """Gives a command these options. Its `**shared` gets them, under the names that the API has."""
    # Not at the top, as `triage` has no use for them and should start quickly.
    from pytest_arthook.rig.settings import Settings
    from pytest_arthook.scenarios.hammer import Load

    every: dict[str, tuple[object, object]] = {
        "devices": (Devices, None),
        "mode": (Mode, Settings.mode),
        "lease_wait": (LeaseWait, Settings.lease_wait_s),
        "reconnect": (Reconnect, Settings.reconnect_s),
        "plugins": (Plugins, None),
        "symbols": (SymbolDirs, None),
        "results": (ResultsDir, Settings.results),
        "stall": (Stall, Settings.stall_s),
        "trust_hammer": (TrustHammer, False),
        "victims": (Victims, None),
        "scenarios": (Scenarios, None),
        "jobs": (Jobs, None),
        "share": (Share, False),
        "rivals": (Rivals, None),
        "stages": (Stages, None),
        "skip": (Skip, None),
        "exhaustive": (Exhaustive, False),
        "calls": (Calls, Load.calls),
        "threads": (Threads, Load.threads),
        "ballast": (Ballast, True),
        "known": (Known, None),
        "update_known": (UpdateKnown, False),
        "junit": (JunitFile, None),
        "html": (HtmlFile, None),
    }

    def add(command: _Command) -> _Command:
        *own, _ = inspect.signature(command).parameters.values()
        for name in names:
            kind, default = every[name]
            own.append(own[-1].replace(name=name, annotation=kind, default=default))
            command.__annotations__[name] = kind
        vars(command)["__signature__"] = inspect.Signature(own)
        return command

    return add
