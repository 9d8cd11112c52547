"""Matches crashes and log lines against known signatures, which are data."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import tomli

from pytest_arthook.core.errors import UsageError
from pytest_arthook.crashes.clues import clues_in
from pytest_arthook.crashes.model import Crash

BUILT_IN = Path(__file__).with_name("signatures.toml")
CONFIDENCES = ("low", "medium", "high")
_SECTIONS = ("framework_markers", "native_hooker_markers", "signature", "log_line")
_NEEDS = ("java-hooks", "gc", "moved-class", "jit")
_RIVALS_THAT_COLLECT = (None, "gc", "suspend")
# Where a build's libraries are, both staged and installed.
_IN_THE_BUILD = re.compile(r"@/data/(?:local/tmp|app)/[^ ]*\.so")


@dataclass(frozen=True)
class Diagnosis:
    name: str
    cause: str
    remedy: str
    confidence: str
    # Where the link from this crash to this cause comes from.
    source: str | None = None

    def lines(self) -> list[str]:
        return [
            f"likely cause ({self.name}, {self.confidence} confidence): {self.cause}",
            f"remedy: {self.remedy}",
            *([f"source: {self.source}"] if self.source else []),
        ]


@dataclass(frozen=True)
class RunFacts:
    """What is known of the live run in which a crash happened. None is unknown."""

    # As users name it, but for mid-gc, which counts as gc.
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
    # The name of a scenario's case.
    case: str | None = None


@dataclass(frozen=True)
class LogFinding:
    name: str
    line: str
    cause: str
    remedy: str

    def lines(self) -> list[str]:
        return [f"in the log ({self.name}): {self.cause}", f"remedy: {self.remedy}"]


@dataclass(frozen=True)
class _Rule:
    """One entry of a signature's `when`."""

    diagnosis: Diagnosis
    needs: frozenset[str]
    conditions: Mapping[str, re.Pattern[str]]
    telling_alone: bool


class DiagnosisRules:
    def __init__(self) -> None:
        self._rules: list[_Rule] = []
        self._log_lines: list[tuple[re.Pattern[str], Diagnosis]] = []
        self._frameworks: list[re.Pattern[str]] = []
        self._native_hookers: list[re.Pattern[str]] = []

    @classmethod
    def load(cls, files: Iterable[Path] = ()) -> "DiagnosisRules":
        """A user's signatures are tried before the built-in ones."""
        rules = cls()
        for path in (*files, BUILT_IN):
            try:
                rules._add(tomli.loads(Path(path).read_text(encoding="utf-8-sig")))
            except KeyError as error:
                raise UsageError(f"{path}: an entry lacks {error}") from error
            except (OSError, ValueError, TypeError, re.error) as error:
                raise UsageError(f"cannot read the signatures in {path}: {error}") from error
        return rules

    def diagnose(
        self,
        crash: Crash,
        *,
        log: Iterable[str] = (),
        hooked: bool = False,
        run: RunFacts | None = None,
    ) -> Diagnosis | None:
        """`hooked` says that a framework was loaded; else the crash or the log has to show one."""
        clues = clues_in(crash, log)
        markers = [*self._frameworks, *self._native_hookers]
        has_java_hooks = hooked or _shows(self._frameworks, clues["anywhere"])
        has_hooks = has_java_hooks or _shows(self._native_hookers, clues["anywhere"])
        is_on_top = _shows([*markers, _IN_THE_BUILD] if run and hooked else markers, clues["top"])
        clues = {**clues, **_run_clues(run or RunFacts(), clues["collector"])}
        clues["hooker_on_top"] = _yes_or_no(is_on_top)
        ruled_out = _ruled_out_by(run or RunFacts())
        for rule in self._rules:
            conditions = rule.conditions.items()
            if rule.needs & ruled_out or not all(each.search(clues[n]) for n, each in conditions):
                continue
            if has_java_hooks if "java-hooks" in rule.needs else has_hooks:
                return rule.diagnosis
            if rule.telling_alone:
                return replace(rule.diagnosis, confidence="low")
        return None

    def log_findings(self, lines: Iterable[str]) -> Iterator[LogFinding]:
        """Each with its first line. The lines are read once, and not kept."""
        found: dict[int, LogFinding] = {}
        for line in lines:
            for at, (pattern, known) in enumerate(self._log_lines):
                if line and at not in found and pattern.search(line):
                    found[at] = LogFinding(known.name, line, known.cause, known.remedy)
        return (found[at] for at in sorted(found))

    def _add(self, content: Mapping[str, Any]) -> None:
        if unknown := set(content) - set(_SECTIONS):
            raise ValueError(f"{min(unknown)} is not one of {', '.join(_SECTIONS)}")
        self._frameworks += map(re.compile, _list_of(str, content, "framework_markers"))
        self._native_hookers += map(re.compile, _list_of(str, content, "native_hooker_markers"))
        for entry in _list_of(dict, content, "signature"):
            if not (alternatives := _list_of(dict, entry, "when")):
                raise KeyError("when")
            self._rules += (_rule(entry, each) for each in alternatives)
        for entry in _list_of(dict, content, "log_line"):
            self._log_lines.append((re.compile(entry["pattern"]), _diagnosis(entry)))


def _shows(markers: Iterable[re.Pattern[str]], text: str) -> bool:
    return any(marker.search(text) for marker in markers)


def _yes_or_no(fact: bool) -> str:
    return "yes" if fact else "no"


def _run_clues(run: RunFacts, logged_collector: str) -> dict[str, str]:
    known = {each.name: getattr(run, each.name) for each in fields(run)}
    known["collector"] = run.collector or logged_collector
    return {
        name: _yes_or_no(value) if isinstance(value, bool) else value or ""
        for name, value in known.items()
    }


def _ruled_out_by(run: RunFacts) -> set[str]:
    no_gc = run.gc_ran is False or (run.gc_ran is None and run.rival not in _RIVALS_THAT_COLLECT)
    absent = {
        "gc": no_gc,
        "moved-class": no_gc or run.class_moved is False,
        "jit": run.has_jit is False,
    }
    return {need for need, is_absent in absent.items() if is_absent}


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
    source = str(entry["source"]) if "source" in entry else None
    return Diagnosis(entry["name"], entry["cause"], entry["remedy"], confidence, source)


def _rule(entry: Mapping[str, Any], written: Mapping[str, Any]) -> _Rule:
    conditions = dict(written)
    telling_alone = bool(conditions.pop("telling_alone", False))
    own: dict[str, Any] = {
        key: conditions.pop(key) for key in ("confidence", "source") if key in conditions
    }
    keys = {**clues_in(Crash("native"), ()), **_run_clues(RunFacts(), ""), "hooker_on_top": ""}
    if not conditions or set(conditions) - set(keys):
        raise ValueError(f"each `when` takes some of {', '.join(keys)}")
    if (needs := frozenset(_list_of(str, entry, "needs"))) - set(_NEEDS):
        raise ValueError(f"`needs` takes some of {', '.join(_NEEDS)}")
    patterns = {name: re.compile(text) for name, text in conditions.items()}
    return _Rule(_diagnosis({**entry, **own}), needs, patterns, telling_alone)
