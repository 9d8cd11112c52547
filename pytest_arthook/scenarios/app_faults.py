"""Finds the crashes and ANRs of a user's app, in any of its processes."""

import re
from contextlib import suppress
from pathlib import Path

from pytest_arthook.agent.endings import DUMP_TIMEOUT_S
from pytest_arthook.core.errors import DeviceError
from pytest_arthook.crashes.diagnosis import DiagnosisRules
from pytest_arthook.crashes.model import Crash
from pytest_arthook.crashes.parse import parse_blocks
from pytest_arthook.crashes.stack import signature
from pytest_arthook.crashes.symbols import Symbols
from pytest_arthook.devices.app import App
from pytest_arthook.devices.evidence import collect_crash, without_hearsay
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.devices.own_lines import text_about
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.result import Result

_OUTCOMES = {"native": Outcome.CRASHED, "java": Outcome.THREW, "anr": Outcome.HUNG}


def app_faults(
    app: App,
    log: Logcat,
    rules: DiagnosisRules,
    symbols: Symbols,
    folder: Path,
    *,
    body_failed: bool,
) -> Result:
    log.sync()
    result, pids = Result("app"), _pids_of(app.package, log)
    for crash in parse_blocks(without_hearsay(f"{line.raw}\n") for line in log):
        if crash.pid not in pids and (crash.process or "").partition(":")[0] != app.package:
            continue
        is_native = crash.kind == "native" and crash.pid is not None
        evidence = (
            collect_crash(app.device, log, crash.pid or 0, DUMP_TIMEOUT_S) if is_native else None
        )
        crash = symbols.resolve(evidence.crash if evidence else crash)
        ending = Ending(
            _OUTCOMES[crash.kind],
            signature(crash),
            exception=crash.exception,
            crash=crash,
            diagnosis=rules.diagnose(crash, log=_said_by(crash, log)),
            tombstone=evidence.tombstone if evidence else None,
            log=text_about(log, {*pids, crash.pid}, app.package),
        )
        result.add(Finding(ending, crash.process or app.package, f"running {app.package}"))
    result.evidence["processes_watched"] = len(pids)
    if log.lost:
        result.doubts.append(f"a crash could have gone unseen, as log lines were lost: {log.lost}")
    if result.findings or body_failed:
        with suppress(DeviceError, OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "screen.png").write_bytes(app.screenshot())
            result.files.append(folder / "screen.png")
        with suppress(DeviceError):
            app.dismiss_dialogs()
    return result


def _pids_of(package: str, log: Logcat) -> set[int]:
    """A process may have any name, and the `Fatal signal` line has only 15 characters of it."""
    name = re.escape(package)
    started = re.compile(
        rf"Start proc (\d+):(?:{name}[:/]|.* \{{?{name}/)"
        # Android 5.0
        rf"|Start proc .*(?<![\w.]){name}[ :/].* pid=(\d+)"
    )
    return {int(found[1] or found[2]) for line in log if (found := started.match(line.message))}


def _said_by(crash: Crash, log: Logcat) -> list[str]:
    return [line.message for line in log if line.pid == crash.pid]
