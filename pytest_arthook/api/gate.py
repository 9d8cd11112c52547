"""`known` and `update_known`: the gate that fails only on a change in the findings."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from pytest_arthook.agent.victims import victim_names
from pytest_arthook.api.recording import while_known
from pytest_arthook.api.session import Session
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.options import path_of
from pytest_arthook.core.registry import Registry
from pytest_arthook.results.judge import Expectation, Grade, judge
from pytest_arthook.results.known import Key, keys_of
from pytest_arthook.rig.known_file import read_known, require_names, update_known
from pytest_arthook.scenarios.catalogue import scenario_names
from pytest_arthook.scenarios.moving_gc import GoesOn


class Gate:
    def __init__(self, path: str | Path | None, *, update: bool) -> None:
        """Reads the file at once, so that a bad one is found before the run."""
        if update and path is None:
            raise UsageError("--update-known needs --known FILE")
        self._path = path_of(path) if path else None
        self._update = update
        self._keys: Collection[Key] | None = None
        if self._path and (self._path.exists() or not update):
            self._keys = read_known(self._path)

    @property
    def expected(self) -> Expectation:
        return Expectation(self._keys)

    def require_names(self, registry: Registry) -> None:
        if self._path and self._keys:
            require_names(self._path, self._keys, scenario_names(registry), victim_names(registry))

    @property
    def goes_on(self) -> GoesOn | None:
        return (lambda swept: True) if self._update else while_known(self.expected)

    def close(self, session: Session) -> tuple[str, ...]:
        """Updates the file if that was asked for, and says what changed."""
        if self._path is None:
            return ()
        records, done = session.records, "no change from the known findings"
        if self._update:
            if not self._rewrite(self._path, session):
                return (f"{self._path} was left as it was",)
            done = f"wrote {self._path}"
        if changes := [line for each in records for line in each.judgement.change.lines()]:
            return tuple(dict.fromkeys(changes))
        if not self._update and any(each.grade.is_red for each in records):
            return ("the known findings could not all be checked",)
        return (f"{done} ({len({key for each in records for key in keys_of(each.result)})} seen)",)

    def _rewrite(self, path: Path, session: Session) -> bool:
        """Not from a run in which something could not run, whose list would pass for whole."""
        records = session.records
        ran = [each.result for each in records if each.grade is not Grade.SKIPPED]
        if not ran or any(each.trouble or (each.doubts and not each.findings) for each in ran):
            return False
        try:
            update_known(path, ran)
        except UsageError as error:
            session.problems.append(str(error))
            return False
        self._keys = read_known(path)
        records[:] = [replace(x, judgement=judge(x.result, self.expected)) for x in records]
        return True
