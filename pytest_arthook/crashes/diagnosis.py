"""Matches crashes and log lines against known signatures, which are data."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli

from pytest_arthook.core.errors import UsageError
from pytest_arthook.crashes.model import Crash
from pytest_arthook.crashes.stack import bare_name

BUILT_IN = Path(__file__).with_name("signatures.toml")
CONFIDENCES = ("low", "medium", "high")
TOP_FRAMES = 8
_CONDITIONS = ("signal", "thread", "message", "fault", "top", "stack", "log")


@dataclass(frozen=True)
class Diagnosis:
    name: str
    cause: str
    remedy: str
    confidence: str

    def lines(self) -> list[str]:
        return [
            f"likely cause ({self.name}, {self.confidence} confidence): {self.cause}",
            f"remedy: {self.remedy}",
        ]


@dataclass(frozen=True)
class LogFinding:
    name: str
    line: str
    cause: str
    remedy: str


@dataclass(frozen=True)
class _Signature:
    diagnosis: Diagnosis
    # Any one of these, each with all of its conditions.
    alternatives: tuple[Mapping[str, re.Pattern[str]], ...]


class Knowledge:
    def __init__(self) -> None:
        self._signatures: list[_Signature] = []
        self._log_lines: list[tuple[re.Pattern[str], Diagnosis]] = []
        self._markers: list[re.Pattern[str]] = []

    @classmethod
    def load(cls, files: Iterable[Path] = ()) -> "Knowledge":
        """A user's signatures are tried before the built-in ones."""
        knowledge = cls()
        for path in (*files, BUILT_IN):
            try:
                knowledge._add(tomli.loads(path.read_text(encoding="utf-8-sig")))
            except KeyError as error:
                raise UsageError(f"{path}: an entry lacks {error}") from error
            except (OSError, ValueError, TypeError, AttributeError, re.error) as error:
                raise UsageError(f"cannot read the signatures in {path}: {error}") from error
        return knowledge

    def diagnose(
        self, crash: Crash, *, log: Iterable[str] = (), hooked: bool = False
    ) -> Diagnosis | None:
        """`hooked` says that a framework was loaded; else the crash or the log has to show one."""
        facts = _facts(crash, log)
        shown = "\n".join([facts["stack"], facts["message"], facts["log"]])
        hooked = hooked or any(marker.search(shown) for marker in self._markers)
        for signature in self._signatures:
            for conditions in signature.alternatives:
                known = {**facts, "framework": "yes" if hooked else "no"}
                if all(pattern.search(known[name]) for name, pattern in conditions.items()):
                    if hooked:
                        return signature.diagnosis
                    return Diagnosis(**{**vars(signature.diagnosis), "confidence": "low"})
        return None

    def log_findings(self, lines: Iterable[str]) -> Iterator[LogFinding]:
        lines = list(lines)
        for pattern, known in self._log_lines:
            if line := next(filter(pattern.search, lines), None):
                yield LogFinding(known.name, line, known.cause, known.remedy)

    def _add(self, content: Mapping[str, Any]) -> None:
        self._markers += map(re.compile, content.get("framework_markers", []))
        for entry in content.get("signature", []):
            alternatives = tuple(map(_conditions, entry["when"]))
            self._signatures.append(_Signature(_diagnosis(entry), alternatives))
        for entry in content.get("log_line", []):
            self._log_lines.append((re.compile(entry["pattern"]), _diagnosis(entry)))


def _diagnosis(entry: Mapping[str, str]) -> Diagnosis:
    confidence = entry.get("confidence", "medium")
    if confidence not in CONFIDENCES:
        raise ValueError(f"confidence must be one of {', '.join(CONFIDENCES)}")
    return Diagnosis(entry["name"], entry["cause"], entry["remedy"], confidence)


def _conditions(written: Mapping[str, Any]) -> dict[str, re.Pattern[str]]:
    conditions = dict(written)
    framework = "" if conditions.pop("telling_alone", False) else "yes"
    if not conditions or set(conditions) - set(_CONDITIONS):
        raise ValueError(f"each `when` takes some of {', '.join(_CONDITIONS)}")
    return {name: re.compile(text) for name, text in {**conditions, "framework": framework}.items()}


def _facts(crash: Crash, log: Iterable[str]) -> dict[str, str]:
    def spelled(count: int | None) -> str:
        return " < ".join(f"{bare_name(f)} @{f.module or ''}" for f in crash.frames[:count])

    return {
        "signal": " ".join(filter(None, [crash.signal, crash.code, crash.exception])),
        "thread": crash.thread or "",
        "message": "\n".join(filter(None, [crash.abort_message, crash.cause])),
        "fault": "" if crash.fault_addr is None else f"{crash.fault_addr:#x}",
        "top": spelled(TOP_FRAMES),
        "stack": spelled(256),
        "log": "\n".join([*crash.log, *log]),
    }
