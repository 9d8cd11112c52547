"""One fault in the lines of one screen. The saved text, the JSON and the HTML have all of it."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from pytest_arthook.reports.faults import Fault
from pytest_arthook.reports.folding import crash_lines, first_lines, folded, java_lines
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.interleaving import side_by_side

# With the heading of its result, and the line that says where the rest is, that makes 40.
MAX_LINES = 38
MAX_COLUMNS = 240
MAX_DETAIL_LINES = 6
MAX_CLUE_LINES = 8
MAX_NAMES = 10
# What a stack and the source get before the two columns get any, and at most.
FEW_STACK_LINES, MAX_STACK_LINES = 6, 14
SOURCE_LINES_AROUND = 2


def brief(fault: Fault, wanted: int, note_lines: int) -> list[str]:
    """What it must say and its notes can take over `wanted` lines, but never over `MAX_LINES`."""
    finding = fault[0].finding
    window, diagnosis = finding.probed_window, finding.ending.diagnosis
    head = [finding.title, *first_lines(folded(finding.summary), MAX_DETAIL_LINES)]
    head += [f"provoked by: {finding.provocation}"]
    head += [f"armed probe: {window.lead}"] if window else []
    head = _cut(line for each in head for line in first_lines(each.splitlines(), 2))
    cause = _cut(first_lines(finding.clues(), MAX_CLUE_LINES))
    cause += (" ".join(each.split()) for each in (diagnosis.lines() if diagnosis else ()))
    tail = _elsewhere(fault) + ([f"replay: {finding.replay}"] if finding.replay else [])
    tail = "\n".join(tail).splitlines()[:MAX_DETAIL_LINES]
    notes = _notes(finding.notes, min(note_lines, MAX_LINES - len(head + cause + tail)))
    room = min(wanted, MAX_LINES) - len(head + cause + notes + tail)
    return [*head, *_evidence(finding, room), *cause, *notes, *tail]


def brief_text(text: str, room: int = MAX_LINES) -> list[str]:
    """For a text that may quote findings. Its paragraphs share the room."""
    paragraphs = [folded(each) for each in text.strip("\n").split("\n\n")]
    for most in range(room, 1, -1):
        lines = [line for each in paragraphs for line in ("", *_both_ends(each, most))][1:]
        if len(lines) <= room:
            break
    return _both_ends(lines, room)


def _evidence(finding: Finding, room: int) -> list[str]:
    """The two columns, the source and the stack, as far as they fit with blank lines between."""

    def take(lines: Sequence[str]) -> list[str]:
        nonlocal room
        if not lines or len(lines) >= room:
            return []
        room -= len(lines) + 1
        return ["", *lines]

    room -= 1
    excerpt, window = finding.excerpt, finding.probed_window
    source = take(_cut(excerpt.lines(SOURCE_LINES_AROUND), 4 * MAX_COLUMNS) if excerpt else [])
    stacks = [take(_cut(each(min(FEW_STACK_LINES, room - 1)))) for each in _stacks(finding)]
    columns = take(side_by_side(window).splitlines() if window else [])
    for at, each in reversed(list(enumerate(_stacks(finding)))):
        room += len(stacks[at])
        stacks[at] = take(_cut(each(min(MAX_STACK_LINES, room - 1))))
    lines = [*columns, *source, *(line for each in stacks for line in each)]
    return [*lines, ""] if lines else []


def _stacks(finding: Finding) -> Sequence[Callable[[int], list[str]]]:
    crash, java = finding.ending.crash, finding.ending.java_stack
    stacks = [partial(crash_lines, crash)] if crash else []
    return stacks + ([partial(java_lines, java)] if java else [])


def _notes(notes: Sequence[str], room: int) -> list[str]:
    """A note can be a whole test, whose end says most."""
    each = [note.splitlines() for note in notes]
    spare = room - sum(len(lines) == 1 for lines in each)
    share = spare // max(1, sum(len(lines) > 1 for lines in each))
    return _both_ends([line for lines in each for line in _both_ends(lines, max(share, 1))], room)


def _elsewhere(fault: Fault) -> list[str]:
    """Where else it showed."""
    if len(fault) == 1:
        return []
    windows = [each.finding.window for each in fault if each.finding.window]
    cases = (x.finding.method for x in fault if not x.finding.window)
    names = {x.record.name for x in fault}
    facts = {
        "in": [each.record.name for each in fault],
        "on": [each.record.subject.device for each in fault],
        "cases": [each for each in cases if each not in names],
        "victims": [each.victim for each in windows],
        "stages": [each.stage.value for each in windows],
        "rivals": [each.rival.value for each in windows],
    }
    told = [f"{what} {_listed(each)}" for what, each in facts.items() if len(set(each)) > 1]
    lines = ["; ".join([f"seen {len(fault)} times", *told])]
    own = fault[0].finding.ending.signature
    if others := [x for each in fault if (x := each.finding.ending.signature) != own]:
        lines += _cut([f"also as: {_listed(others, '; ')}"])
    return lines


def _listed(names: Iterable[str], joint: str = ", ") -> str:
    each = list(dict.fromkeys(names))
    more = f" and {len(each) - MAX_NAMES} more" if len(each) > MAX_NAMES else ""
    return joint.join(each[:MAX_NAMES]) + more


def _both_ends(lines: Sequence[str], room: int) -> list[str]:
    if len(lines) <= room or room < 3:
        return first_lines(lines, room)
    last = (room - 1) // 2
    return [*first_lines(lines[:-last], room - last), *lines[-last:]]


def _cut(lines: Iterable[str], columns: int = MAX_COLUMNS) -> list[str]:
    return [each if len(each) <= columns else f"{each[: columns - 3]}..." for each in lines]
