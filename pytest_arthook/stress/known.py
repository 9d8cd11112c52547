"""The committed file of known findings, with which only a change in the findings fails."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pytest_arthook.core.errors import UsageError
from pytest_arthook.stress.outcome import Outcome

FORMAT_VERSION = 1
MOST_BYTES = 4 * 1024 * 1024

# As `Result.to_json` gives it.
ResultJson = Mapping[str, Any]


@dataclass(frozen=True, order=True)
class Key:
    scenario: str
    signature: str
    method: str

    def __str__(self) -> str:
        return f"{self.scenario}: {self.signature} at {self.method}"


@dataclass(frozen=True)
class Change:
    new: list[Key]
    vanished: list[Key]

    def __bool__(self) -> bool:
        return bool(self.new or self.vanished)

    def lines(self) -> list[str]:
        return [f"new finding: {key}" for key in self.new] + [
            f"known finding has vanished, so take it off the list: {key}" for key in self.vanished
        ]


def keys_of(result: ResultJson) -> set[Key]:
    return {_key({**each, "scenario": result["name"]}) for each in result["findings"]}


def change_in(result: ResultJson, known: Iterable[Key]) -> Change:
    """Nothing counts as vanished from a run that may not have looked."""
    found = keys_of(result)
    expected = {key for key in known if key.scenario == result["name"]}
    return Change(sorted(found - expected), [] if _is_unsure(result) else sorted(expected - found))


def read_known(path: Path) -> set[Key]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise UsageError(f"{path} is over {MOST_BYTES:,} bytes, so no known-findings file")
        content = json.loads(path.read_bytes())
        if str(content["version"]) != str(FORMAT_VERSION):
            raise UsageError(f"{path} has format {content['version']!r}; upgrade pytest-arthook")
        return set(map(_key, content["findings"]))
    except FileNotFoundError:
        raise UsageError(f"there is no {path}; --update-known writes it") from None
    except (OSError, ValueError, RecursionError) as error:
        raise UsageError(f"cannot read the known findings in {path}: {error}") from error
    except (KeyError, TypeError, AttributeError):
        raise UsageError(
            f'{path} must hold "version" and "findings", each with the texts "scenario", '
            '"signature" and "method"'
        ) from None


def update_known(path: Path, results: Iterable[ResultJson]) -> None:
    """Keeps the entries of scenarios that did not run, and any remarks beside the keys."""
    results = list(results)
    before = read_known(path) if path.exists() else set()
    content: Any = json.loads(path.read_bytes()) if path.exists() else {"version": FORMAT_VERSION}
    found = {key for result in results for key in keys_of(result)}
    # Were this known, a build that does not even start would pass the gate.
    found -= {key for key in found if key.signature == Outcome.FAILED_TO_START.value}
    vanished = {key for result in results for key in change_in(result, before).vanished} - found
    kept = [each for each in content.get("findings", []) if _key(each) not in vanished]
    content["findings"] = kept + [asdict(key) for key in sorted(found - before)]
    try:
        path.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from error


def _key(entry: Mapping[str, str]) -> Key:
    """A paste from a web page can have other spaces."""
    return Key(*(" ".join(entry[name].split()) for name in ("scenario", "signature", "method")))


def _is_unsure(result: ResultJson) -> bool:
    return bool(result["doubts"]) or result["outcome"] == "skipped"
