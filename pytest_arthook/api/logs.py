"""`triage`: finds and explains the crashes in any Android log."""

import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.options import paths_of
from pytest_arthook.core.registry import Registry
from pytest_arthook.crashes.diagnosis import Diagnosis, DiagnosisRules, LogFinding
from pytest_arthook.crashes.files import PartlyRead, read_crashes
from pytest_arthook.crashes.model import Crash
from pytest_arthook.crashes.stack import format_crash, signature
from pytest_arthook.crashes.symbols import Symbols
from pytest_arthook.results.judge import Answer

STANDARD_INPUT = Path("-")


@dataclass(frozen=True)
class ExplainedCrash:
    crash: Crash
    file: Path
    diagnosis: Diagnosis | None
    log_findings: tuple[LogFinding, ...]

    @property
    def signature(self) -> str:
        return signature(self.crash)

    @property
    def text(self) -> str:
        lines = [f"{self.file}: {format_crash(self.crash)}"]
        lines += self.diagnosis.lines() if self.diagnosis else ()
        return "\n".join([*lines, *(line for each in self.log_findings for line in each.lines())])


@dataclass(frozen=True)
class TriageReport:
    crashes: tuple[ExplainedCrash, ...]
    # Why a file could not be read, or not all of it.
    errors: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.answer is Answer.GOOD

    @property
    def answer(self) -> Answer:
        return Answer.NO_ANSWER if self.errors else Answer.FINDING if self.crashes else Answer.GOOD

    @property
    def buckets(self) -> list[tuple[str, int]]:
        """Each signature with its count, the most common first."""
        return Counter(each.signature for each in self.crashes).most_common()


def triage(
    *files: str | Path,
    symbols: Sequence[str | Path] = (),
    plugins: Sequence[str | Path] = (),
    hooked: bool = False,
) -> TriageReport:
    """Takes logs, tombstones and bugreport zips. `-` is standard input.

    `hooked` says that a hook framework was loaded, where the files may not show it.
    """
    if not files:
        raise UsageError("give a file, or pipe a log in")
    registry = Registry()
    registry.register_users(paths_of(plugins), Path.cwd())
    rules, resolver = DiagnosisRules.load(registry.signature_files()), Symbols(paths_of(symbols))
    crashes, errors = [], []
    for path in map(Path, files):
        try:
            found = _read(path)
        except UsageError as error:
            errors.append(str(error))
            found = error.crashes if isinstance(error, PartlyRead) else []
        for crash in map(resolver.resolve, found):
            logged = tuple(rules.log_findings(crash.log))
            diagnosis = rules.diagnose(crash, hooked=hooked)
            crashes.append(ExplainedCrash(crash, path, diagnosis, logged))
    return TriageReport(tuple(crashes), tuple(errors))


def _read(path: Path) -> list[Crash]:
    name = "standard input" if path == STANDARD_INPUT else str(path)
    try:
        with sys.stdin.buffer if path == STANDARD_INPUT else path.expanduser().open("rb") as file:
            if file.seekable():
                return read_crashes(file, name)
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                copy.seek(0)
                return read_crashes(copy, name)
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from error
