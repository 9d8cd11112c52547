"""The committed file of known findings."""

import json
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pytest_arthook.core import progress
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.files import replace_text
from pytest_arthook.results.known import Key, WindowKey, keys_of, plain, successors
from pytest_arthook.results.result import Result
from pytest_arthook.results.rivals import Rival, Stage

FORMAT_VERSION = 2
MAX_BYTES = 4 * 1024 * 1024
# What the `run_main` and `app` fixtures call their results.
_OTHER_SCENARIOS = ("main", "app")
_TEXTS = ("scenario", "signature", "method")


def read_known(path: Path) -> set[Key]:
    return {key for key, _ in _entries(path, _load(path))}


def require_scenarios(path: Path, known: Collection[Key], names: Sequence[str]) -> None:
    """A name that is like none of ours may be that of a plugin which this run has not loaded."""
    for name in sorted({key.scenario for key in known} - {*names, *_OTHER_SCENARIOS}):
        if alike := get_close_matches(name.lower(), names, 1, cutoff=0.75):
            raise UsageError(
                f"{path} names the scenario {name!r}, which does not exist; is it {alike[0]!r}? "
                "If a plugin adds it, load that plugin"
            )
        progress.say(f"{path} names the scenario {name!r}, which no plugin of this run adds")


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
        if str(content["version"]) not in ("1", str(FORMAT_VERSION)):
            raise UsageError(f"{path} has format {content['version']!r}; upgrade pytest-arthook")
        for entry in content["findings"] if str(content["version"]) == "1" else ():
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
    except (KeyError, TypeError, AttributeError, ValueError):
        raise _misshapen(path) from None


def _key(entry: Mapping[str, Any]) -> Key:
    scenario, signature, method = (plain(entry[name]) for name in _TEXTS)
    if (window := entry.get("window")) is not None:
        victim, stage = plain(window["victim"]), Stage(plain(window["stage"]))
        window = WindowKey(
            victim, stage, Rival(window.get("rival", "gc")), int(window.get("nth", 1))
        )
    return Key(scenario, signature, method, window)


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
