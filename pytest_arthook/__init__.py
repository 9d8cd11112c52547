"""Regression tests for Android ART hook frameworks.

The exports are lazy, as pytest imports this package on every run.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pytest_arthook.api.commands import check, compare, hammer, sweep
    from pytest_arthook.api.forecasts import symbols
    from pytest_arthook.api.logs import ExplainedCrash, TriageReport, triage
    from pytest_arthook.api.reports import CompareReport, Interrupted, Report, SymbolsReport
    from pytest_arthook.api.series import BisectReport, bisect
    from pytest_arthook.api.users_tests import run_tests
    from pytest_arthook.builds.apk import Apk
    from pytest_arthook.builds.build import Build
    from pytest_arthook.builds.site import Site
    from pytest_arthook.core.errors import ArthookError
    from pytest_arthook.core.extensions import Adapter, Scenario, Victim
    from pytest_arthook.core.options import Options
    from pytest_arthook.core.registry import hookimpl
    from pytest_arthook.crashes.model import Crash
    from pytest_arthook.devices.app import App
    from pytest_arthook.devices.device import Device
    from pytest_arthook.devices.logcat import Logcat, LogLine
    from pytest_arthook.plugin.comparing import Compare
    from pytest_arthook.plugin.markers import interleave, moving_gc_stress, reproduces
    from pytest_arthook.results.art_names import ArtName
    from pytest_arthook.results.findings import Finding
    from pytest_arthook.results.judge import Answer, Grade
    from pytest_arthook.results.outcome import Outcome
    from pytest_arthook.results.record import Record
    from pytest_arthook.results.result import Result
    from pytest_arthook.results.verdicts import Comparison, Verdict
    from pytest_arthook.results.windows import Window
    from pytest_arthook.scenarios.moving_gc import StressFigures
    from pytest_arthook.users_code.main import RunMain

__all__ = [
    "Adapter",
    "Answer",
    "Apk",
    "App",
    "ArtName",
    "ArthookError",
    "BisectReport",
    "Build",
    "Compare",
    "CompareReport",
    "Comparison",
    "Crash",
    "Device",
    "ExplainedCrash",
    "Finding",
    "Grade",
    "Interrupted",
    "LogLine",
    "Logcat",
    "Options",
    "Outcome",
    "Record",
    "Report",
    "Result",
    "RunMain",
    "Scenario",
    "Site",
    "StressFigures",
    "SymbolsReport",
    "TriageReport",
    "Verdict",
    "Victim",
    "Window",
    "bisect",
    "check",
    "compare",
    "hammer",
    "hookimpl",
    "interleave",
    "moving_gc_stress",
    "reproduces",
    "run_tests",
    "sweep",
    "symbols",
    "triage",
]

_NAMES_IN = {
    "api.commands": "check compare hammer sweep",
    "api.forecasts": "symbols",
    "api.logs": "ExplainedCrash TriageReport triage",
    "api.reports": "CompareReport Interrupted Report SymbolsReport",
    "api.series": "BisectReport bisect",
    "api.users_tests": "run_tests",
    "builds.apk": "Apk",
    "builds.build": "Build",
    "builds.site": "Site",
    "core.errors": "ArthookError",
    "core.extensions": "Adapter Scenario Victim",
    "core.options": "Options",
    "core.registry": "hookimpl",
    "crashes.model": "Crash",
    "devices.app": "App",
    "devices.device": "Device",
    "devices.logcat": "LogLine Logcat",
    "plugin.comparing": "Compare",
    "plugin.markers": "interleave moving_gc_stress reproduces",
    "results.art_names": "ArtName",
    "results.findings": "Finding",
    "results.judge": "Answer Grade",
    "results.outcome": "Outcome",
    "results.record": "Record",
    "results.result": "Result",
    "results.verdicts": "Comparison Verdict",
    "results.windows": "Window",
    "scenarios.moving_gc": "StressFigures",
    "users_code.main": "RunMain",
}


def __getattr__(name: str) -> Any:
    for home, names in _NAMES_IN.items():
        if name in names.split():
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
