"""Matches crashes and log lines against known signatures, which are data."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomli

from pytest_arthook.core.errors import UsageError
from pytest_arthook.crashes.model import Crash
from pytest_arthook.crashes.stack import bare_name

BUILT_IN = Path(__file__).with_name("signatures.toml")
CONFIDENCES = ("low", "medium", "high")
TOP_FRAMES = 8
_SECTIONS = ("framework_markers", "signature", "log_line")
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
class RunFacts:
    """What is known of the live run in which a crash happened. None is unknown."""

    # gc, call, unhook, hook, stack or suspend.
    rival: str | None = None
    # As ART logs it, such as "concurrent copying".
    collector: str | None = None
    has_jit: bool | None = None
    gc_ran: bool | None = None
    class_moved: bool | None = None
    # Whether the victim has a receiver, an object argument or an object result.
    has_references: bool | None = None
    # install, call or remove.
    stage: str | None = None


@dataclass(frozen=True)
class LogFinding:
    name: str
    line: str
    cause: str
    remedy: str

    def lines(self) -> list[str]:
        return [f"in the log ({self.name}): {self.cause}", f"remedy: {self.remedy}"]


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
                knowledge._add(tomli.loads(Path(path).read_text(encoding="utf-8-sig")))
            except KeyError as error:
                raise UsageError(f"{path}: an entry lacks {error}") from error
            except (OSError, ValueError, TypeError, re.error) as error:
                raise UsageError(f"cannot read the signatures in {path}: {error}") from error
        return knowledge

    def diagnose(
        self,
        crash: Crash,
        *,
        log: Iterable[str] = (),
        hooked: bool = False,
        run: RunFacts | None = None,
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
                    return replace(signature.diagnosis, confidence="low")
        return None

    def log_findings(self, lines: Iterable[str]) -> Iterator[LogFinding]:
        lines = list(lines)
        for pattern, known in self._log_lines:
            if line := next(filter(pattern.search, lines), None):
                yield LogFinding(known.name, line, known.cause, known.remedy)

    def _add(self, content: Mapping[str, Any]) -> None:
        if unknown := set(content) - set(_SECTIONS):
            raise ValueError(f"{min(unknown)} is not one of {', '.join(_SECTIONS)}")
        self._markers += map(re.compile, _list_of(str, content, "framework_markers"))
        for entry in _list_of(dict, content, "signature"):
            if not (alternatives := tuple(map(_conditions, _list_of(dict, entry, "when")))):
                raise KeyError("when")
            self._signatures.append(_Signature(_diagnosis(entry), alternatives))
        for entry in _list_of(dict, content, "log_line"):
            self._log_lines.append((re.compile(entry["pattern"]), _diagnosis(entry)))


def _list_of(kind: type, table: Mapping[str, Any], key: str) -> list[Any]:
    items = table.get(key, [])
    if not isinstance(items, list) or not all(isinstance(item, kind) for item in items):
        raise ValueError(f"`{key}` must be a list of {'strings' if kind is str else 'tables'}")
    return items


def _diagnosis(entry: Mapping[str, Any]) -> Diagnosis:
    confidence = entry.get("confidence", "medium")
    if confidence not in CONFIDENCES:
        raise ValueError(f"confidence must be one of {', '.join(CONFIDENCES)}")
    texts = [entry["name"], entry["cause"], entry["remedy"]]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("name, cause and remedy must be strings")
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
