"""The texts of a run's results for a terminal, where each fault is told once and briefly."""

from collections.abc import Iterable

from pytest_arthook.core.text import printable
from pytest_arthook.reports.brief import MAX_LINES, brief, brief_text
from pytest_arthook.reports.faults import Fault, faults_in
from pytest_arthook.results.record import Record

# The faults of a run share this many lines, so that each gets fewer where there are many.
LINES_FOR_ALL_FAULTS = 340
# The lines for a fault and for its notes, from the roomiest. A printed test is the last to be cut.
_SIZES = (*((lines, MAX_LINES) for lines in (MAX_LINES, 32, 26, 22)), (22, 20), (22, 8))


class Terminal:
    def __init__(self, shown: Iterable[Record], verbose_option: str) -> None:
        """`shown` are all the records whose texts will be asked for, in that order."""
        self._faults = faults_in(shown)
        self._verbose_option = verbose_option
        for size in _SIZES:
            self._briefs = {each[0]: brief(each, *size) for each in self._faults}
            if sum(map(len, self._briefs.values())) <= LINES_FOR_ALL_FAULTS:
                break

    def text_of(self, record: Record) -> str:
        faults = [each for each in self._faults if any(x.record is record for x in each)]
        own = sorted((x for x in faults if x[0].record is record), key=lambda x: not x[0].is_new)
        parts = ["\n".join(self._briefs[each[0]]) for each in own]
        if told := [_pointer(each, record) for each in faults if each[0].record is not record]:
            parts.append("\n".join(told))
        parts += ("\n".join(brief_text(each)) for each in record.doubts)
        text = record.explained_by(parts)
        return printable("\n".join([text, *self._the_rest(record, text)]))

    def _the_rest(self, record: Record, text: str) -> list[str]:
        if (file := record.text_file) is None:
            return [f"saved: {path}" for path in record.attachments]
        others = [path for path in record.attachments if path.parent != file.parent]
        logs = ", beside its logs" if len(others) < len(record.attachments) else ""
        option = f"; {self._verbose_option} prints it"
        saved = (f"saved: {path}" for path in others if str(path) not in text)
        return [*saved, f"all of it is saved in {file}{logs}{option}"]


def _pointer(fault: Fault, record: Record) -> str:
    first = fault[0].record
    here = next(each.finding for each in fault if each.record is record)
    title = here.title.partition("\n")[0]
    return f"{title}\n  the same fault as in {first.title}"
