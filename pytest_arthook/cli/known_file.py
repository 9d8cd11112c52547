"""--known and --update-known."""

from collections.abc import Sequence
from pathlib import Path

from pytest_arthook.core.errors import UsageError
from pytest_arthook.reports.record import Record
from pytest_arthook.stress.known import Key, change_in, keys_of, read_known, update_known


class KnownFile:
    def __init__(self, path: Path | None, *, update: bool) -> None:
        """Reads it at once, so that a bad file is found before the run."""
        if update and path is None:
            raise UsageError("--update-known needs --known FILE")
        self._path = path.expanduser() if path else None
        self._update = update
        is_new = update and self._path is not None and not self._path.exists()
        self._keys = None if self._path is None or is_new else read_known(self._path)

    def keys_after(self, records: Sequence[Record]) -> set[Key] | None:
        if self._update and self._path:
            update_known(self._path, records)
            self._keys = read_known(self._path)
        return self._keys

    def changes(self, records: Sequence[Record]) -> list[str]:
        if self._keys is None:
            return []
        lines = [line for record in records for line in change_in(record, self._keys).lines()]
        found = {key for record in records for key in keys_of(record)}
        unchanged = f"wrote {self._path}" if self._update else "no change from the known findings"
        return list(dict.fromkeys(lines)) or [f"{unchanged} ({len(found)} seen)"]
