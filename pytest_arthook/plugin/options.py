"""Declares the options and markers."""

from collections.abc import Generator
from typing import Any

import pytest

from pytest_arthook.core.options import DECLARED, Declared, Option

IN_PYTEST = [each for each in DECLARED.values() if each.option.in_pytest]
# These also have a short name and a line in the ini file.
_SELECTING = {
    "device": DECLARED["devices"],
    "build": Declared(
        "builds",
        Option(
            "build",
            None,
            "An AAR (more AARs, jars, dex files and APKs joined with ','), Maven coordinates, a "
            "lone APK for the app fixture, or sample:NAME.",
            "[NAME=]SOURCE",
        ),
        str,
        is_list=True,
    ),
}


def given_options(config: pytest.Config) -> dict[str, Any]:
    """By the names that the API has."""
    return {each.name: config.getoption(_attribute(each)) for each in IN_PYTEST}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("arthook", "ART hook frameworks")
    for each in (_SELECTING["build"], *IN_PYTEST):
        _add(group, f"--arthook-{each.option.flag}", each)
    for name in _SELECTING:
        parser.addini(f"arthook_{name}s", f"the default for --{name}, one a line", type="linelist")
    parser.addini("arthook_tests", "the default for --arthook-tests, one a line", type="linelist")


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
            _add(parser.getgroup("arthook"), f"--{name}", _SELECTING[name])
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


def _add(group: pytest.OptionGroup, flag: str, declared: Declared) -> None:
    how: dict[str, Any] = {"metavar": declared.option.metavar, "default": declared.option.default}
    if declared.kind is bool:
        how = {"action": "store_true"}
    elif declared.is_list:
        how |= {"action": "append", "default": []}
    elif declared.kind in (int, float):
        how["type"] = declared.kind
    group.addoption(flag, dest=_attribute(declared), help=declared.help, **how)


def _attribute(declared: Declared) -> str:
    return f"arthook_{declared.option.flag.replace('-', '_')}"


def _is_free(parser: pytest.Parser, flag: str) -> bool:
    try:
        _, unknown = parser.parse_known_and_unknown_args([f"{flag}=1"])
    except pytest.UsageError:
        return False
    return bool(unknown)
