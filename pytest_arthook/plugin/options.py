"""Declares the options and markers."""

from collections.abc import Generator
from typing import Any

import pytest

_SELECTING: dict[str, dict[str, Any]] = {
    "device": {
        "metavar": "SEL",
        "help": "a serial, alias, model or codename, a filter such as api>=33, 'all', or a lab: "
        "lab, lab:arm64, lab:art14. Repeatable.",
    },
    "build": {
        "metavar": "[NAME=]SOURCE",
        "help": "an AAR (more AARs and jars joined with ','), Maven coordinates, an APK or "
        "sample:NAME. Repeatable.",
    },
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("arthook", "ART hook frameworks")
    for name in _SELECTING:
        _add_selecting(group, f"--arthook-{name}", name)
        parser.addini(f"arthook_{name}s", f"the default for --{name}, one a line", type="linelist")

    def add(name: str, metavar: str | None, help: str, **more: Any) -> None:
        shown = {"metavar": metavar} if metavar else {"action": "store_true"}
        group.addoption(f"--arthook-{name}", help=help, **{**shown, **more})

    add("mode", "MODE", "shell (app_process), app or debuggable-app", default="shell")
    add("plugin", "FILE", "a Python file with arthook's hooks", action="append", default=[])
    add("symbols", "DIR", "a folder of unstripped libraries", action="append", default=[])
    add("scenario", "NAME", "run only this scenario of the suite", action="append", default=[])
    add("known", "FILE", "known findings: only new or vanished ones fail")
    add("stall", "SECONDS", "time with no progress that counts as a hang", type=float)
    add("trust-hammer", None, "let surviving the hammer pass where no probe can go")
    add("results", "DIR", "where tombstones and logs are saved", default="arthook-results")
    add("share", None, "share the tests among equivalent devices, not run them on each")
    add("lease-wait", "SECONDS", "how long to wait for a device that another run holds", type=float)
    add("reconnect", "SECONDS", "how long to wait for a device that was lost", type=float)
    add("json", "FILE", "write every result as JSON")
    add("junit", "FILE", "write a JUnit report with one suite for each device")
    add("html", "FILE", "write a self-contained page")


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(
    parser: pytest.Parser, args: list[str]
) -> Generator[None, object, object]:
    """Takes --device and --build last, so that a plugin or conftest that has them keeps them."""
    loaded = yield
    # Asking the parser takes time. @FILE holds more arguments.
    typed = {"@" if word.startswith("@") else word.partition("=")[0] for word in args}
    for name in _SELECTING:
        if typed & {f"--{name}", "--help", "-h", "@"} and _is_free(parser, f"--{name}"):
            _add_selecting(parser.getgroup("arthook"), f"--{name}", name)
    return loaded


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "moving_gc_stress(calls, threads, victim, hammer, probes, timeout, ballast): before the "
        "body, hook a victim on each device and build, and move its class under the hook",
    )
    config.addinivalue_line(
        "markers",
        "interleave(rival, victim, timeout): before the body, pause a hook at each of its sites "
        "while a rival thread calls, unhooks, hooks, takes its stack or suspends all threads",
    )
    config.addinivalue_line(
        "markers",
        "reproduces(build, signature, devices): that build must fault under provocation",
    )


def _add_selecting(group: pytest.OptionGroup, flag: str, name: str) -> None:
    group.addoption(flag, action="append", dest=f"arthook_{name}", default=[], **_SELECTING[name])


def _is_free(parser: pytest.Parser, flag: str) -> bool:
    try:
        _, unknown = parser.parse_known_and_unknown_args([f"{flag}=1"])
    except pytest.UsageError:
        return False
    return bool(unknown)
