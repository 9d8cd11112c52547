"""From a piece of work to its record, the same for a test and for a command."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pytest_arthook.core import clock
from pytest_arthook.core.cache import require_undamaged
from pytest_arthook.core.errors import ArthookError, DeviceLost, UsageError, host_errors
from pytest_arthook.reports.attachments import new_folder, save_logs, with_text_saved
from pytest_arthook.results.judge import Expectation, Grade, judge
from pytest_arthook.results.outcome import Outcome
from pytest_arthook.results.record import Record, Subject
from pytest_arthook.results.result import Result
from pytest_arthook.scenarios.moving_gc import GoesOn


def attempt(scenario: str, work: Callable[[], list[Result]]) -> list[Result]:
    """The results, or in their place one that says what kept them from coming."""
    try:
        try:
            with host_errors():
                return work()
        finally:
            # A damaged file can cause any ending, and any exception.
            require_undamaged()
    except UsageError:
        raise
    except ArthookError as error:
        trouble = Outcome.DEVICE_LOST if isinstance(error, DeviceLost) else Outcome.ERROR
        # A summary shows only the first line, so that must not be a mere heading.
        text = re.sub(r"\A(.*:)\n\s*", r"\1 ", str(error))
        return [Result.of_trouble(scenario, text, trouble)]


def record(
    subject: Subject, result: Result, expected: Expectation, results_dir: Path, started: float
) -> Record:
    """Saves the logs of the result's failures, and has it judged."""
    folder, saved = new_folder(subject, results_dir), list[Path]()
    try:
        saved += save_logs(result, folder)
    except OSError as error:
        result.notes.append(f"the tombstone and log could not be saved: {error}")
    duration_s = clock.now() - started
    made = Record(subject, result, judge(result, expected), duration_s, (*saved, *result.files))
    with suppress(OSError):
        return with_text_saved(made, folder)
    return made


def while_known(expected: Expectation) -> GoesOn | None:
    """A stress goes on past findings that are all known, as a new one may lie beyond."""

    def goes_on(swept: Result) -> bool:
        judgement = judge(swept, Expectation(expected.known))
        return judgement.grade is not Grade.FINDING

    return None if expected.known is None else goes_on
