"""The committed file of known findings."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pytest_arthook.core import progress
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.files import replace_text
from pytest_arthook.results.known import Key, WindowKey, keys_of, plain, successors
from pytest_arthook.results.result import Result, scenario_of
from pytest_arthook.results.rivals import Rival, Stage
from pytest_arthook.results.workloads import USERS_CODE

FORMAT_VERSION = 2
MAX_BYTES = 4 * 1024 * 1024
# How like a known name another must be to count as its misspelling.
ALIKE_FROM = 0.75
# What the `app` fixture calls its results.
_APP = "app"
_TEXTS = ("scenario", "signature", "method")
_Named = TypeVar("_Named", Stage, Rival)


def read_known(path: Path) -> set[Key]:
    return {key for key, _ in _entries(path, _load(path))}


def require_names(
    path: Path, known: Collection[Key], scenarios: Sequence[str], victims: Sequence[str]
) -> None:
    """An entry with a misspelt name would never match, and so could never be seen to vanish."""
    ours = [each for each in known if not _is_users(each.scenario)]
    _require_among(path, "scenario", {x.scenario for x in ours} - {_APP}, scenarios)
    _require_among(path, "victim", {x.window.victim for x in ours if x.window}, victims)


def _is_users(scenario: str) -> bool:
    """A main's result, or a test's, which is named `Class#method`."""
    return scenario == "main" or "#" in scenario


def _require_among(path: Path, kind: str, used: set[str], names: Sequence[str]) -> None:
    """A name that is like none of ours may be that of a plugin which this run has not loaded."""
    by_lower = {name.lower(): name for name in names}
    for name in sorted(used - {*names}):
        if alike := get_close_matches(name.lower(), by_lower, 1, cutoff=ALIKE_FROM):
            raise UsageError(
                f"{path} names the {kind} {name!r}, which does not exist; "
                f"is it {by_lower[alike[0]]!r}? If a plugin adds it, load that plugin"
            )
        progress.say(f"{path} names the {kind} {name!r}, which no plugin of this run adds")


def update_known(path: Path, results: Sequence[Result]) -> None:
    """Keeps the entries that the results did not look for, and any remarks beside the keys."""
    content = _load(path) if path.exists() else {"version": FORMAT_VERSION, "findings": []}
    entries = [
        (each, {**entry, **_entry(each)})
        for key, entry in _entries(path, content)
        for each in successors(key, results)
    ]
    for key in (key for result in results for key in keys_of(result)):
        if key.can_be_known and not any(each.covers(key) for each, _ in entries):
            entries.append((key, _entry(key)))
    content["findings"] = [entry for _, entry in entries]
    try:
        replace_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}. It is unchanged") from error


def _load(path: Path) -> dict[str, Any]:
    """In today's format."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is over {MAX_BYTES:,} bytes, so no known-findings file")
        content = json.loads(path.read_bytes())
        if (version := str(content["version"]).removesuffix(".0")) not in (
            "1",
            str(FORMAT_VERSION),
        ):
            raise UsageError(f"{path} has format {content['version']!r}; upgrade pytest-arthook")
        for entry in content["findings"] if version == "1" else ():
            # In format 1 this could only be a remark.
            if "window" in entry:
                entry["remark on window"] = entry.pop("window")
        return {**content, "version": FORMAT_VERSION}
    except FileNotFoundError:
        raise UsageError(f"there is no {path}; --update-known writes it") from None
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"cannot read the known findings in {path}: {error}") from error
    except (KeyError, TypeError, AttributeError):
        raise _misshapen(path) from None


def _entries(path: Path, content: Mapping[str, Any]) -> list[tuple[Key, dict[str, Any]]]:
    try:
        return [(_key(entry), entry) for entry in content["findings"]]
    except UsageError as error:
        raise UsageError(f"{path} {error}") from None
    except (KeyError, TypeError, AttributeError):
        raise _misshapen(path) from None


def _key(entry: Mapping[str, Any]) -> Key:
    scenario, signature, method = (plain(entry[name]) for name in _TEXTS)
    window = entry.get("window")
    return Key(scenario, signature, method, None if window is None else _window(scenario, window))


def _window(scenario: str, window: Mapping[str, Any]) -> WindowKey:
    """Refuses one that no run can find."""
    stage = _member(Stage, window["stage"])
    rival = _member(Rival, window.get("rival", Rival.GC.value))
    if stage not in rival.stages:
        stages = ", ".join(each.value for each in rival.stages)
        raise UsageError(
            f"has the rival {rival.value!r} at the stage {stage.value!r}; it acts only at: {stages}"
        )
    if _is_users(scenario):
        if plain(window["victim"]) != USERS_CODE:
            raise UsageError(f'has a window in {scenario!r}, whose "victim" must be {USERS_CODE!r}')
    elif rival is Rival.RACE:
        raise UsageError(f"has the rival 'race' in {scenario!r}; only a test or a main has it")
    # A misspelt scenario has a better message of its own.
    elif scenario != (home := scenario_of([rival])) and not _is_misspelling(scenario, home):
        raise UsageError(
            f"has a window of the rival {rival.value!r} in the scenario {scenario!r}; "
            f"that rival belongs to {home!r}"
        )
    if not re.fullmatch(r"[1-9]\d{0,8}(\.0)?", nth := str(window.get("nth", 1)).strip()):
        raise UsageError(f'has "nth": {nth}, which must be a whole number from 1')
    return WindowKey(plain(window["victim"]), stage, rival, int(float(nth)))


def _is_misspelling(name: str, right: str) -> bool:
    return bool(get_close_matches(name.lower(), [right], cutoff=ALIKE_FROM))


def _member(kind: type[_Named], text: str) -> _Named:
    members = {each.value: each for each in kind}
    if (name := plain(text)) not in members:
        raise UsageError(
            f"names the {kind.__name__.lower()} {name!r}, which does not exist; "
            f"there are: {', '.join(members)}"
        )
    return members[name]


def _entry(key: Key) -> dict[str, Any]:
    entry = {name: getattr(key, name) for name in _TEXTS}
    if window := key.window:
        nth = {"nth": window.nth} if window.nth > 1 else {}
        entry["window"] = {
            "victim": window.victim,
            "stage": window.stage.value,
            "rival": window.rival.value,
            **nth,
        }
    return entry


def _misshapen(path: Path) -> UsageError:
    return UsageError(
        f'{path} must hold "version" and "findings", each with the texts "scenario", "signature" '
        'and "method", and in any "window" a "victim", and the names of a "stage" and a "rival"'
    )
