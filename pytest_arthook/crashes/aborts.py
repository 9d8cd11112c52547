"""Reads what ART logs as it aborts, which is often all that a user sends of a crash."""

import re
from collections import deque
from dataclasses import dataclass

from pytest_arthook.crashes.draft import Draft, real_id
from pytest_arthook.crashes.frames import NATIVE_FRAME, native_frame
from pytest_arthook.crashes.lines import Line, identity, ids_in, is_fatal

# These are only ever logged on the way to abort().
LAST_WORDS = "Runtime aborting|Check failed: |JNI DETECTED ERROR"
_LOGGED = re.compile(r"(?<!\S)(?P<place>[\w/.-]{1,120}\.(?:cc|h):\d{1,6})\](?: +(?P<words>.*)|$)")
_LAST_WORDS = re.compile(LAST_WORDS)
_QUOTED_BY_A_DUMP = re.compile(r"\bDEBUG\b|Abort message")
_THREAD = re.compile(r'"(?P<thread>[^"]{0,80})"|\| sysTid=(?P<tid>\d{1,9})')
# Above the abort on the stack that ART prints is the code that prints it.
_PRINTING = re.compile(r"art::(DumpNativeStack|Thread::Dump|AbortState)")
_RECENT_MESSAGES = 16


@dataclass
class _Abort(Draft):
    has_heading: bool = False
    in_aborting_thread: bool = False

    def take(self, words: str) -> None:
        if words.startswith("Aborting thread:"):
            self.in_aborting_thread = True
        elif not self.in_aborting_thread:
            return
        elif thread := _THREAD.match(words):
            self.note(thread=thread["thread"], tid=real_id(thread["tid"]))
            self.in_aborting_thread = not self.frames
        elif found := NATIVE_FRAME.search(words):
            frame = native_frame(found)
            if _PRINTING.match(frame.function or ""):
                self.frames.clear()
            else:
                self.add_frame(frame)
        elif words.startswith(("All threads:", "Dumping all threads")):
            self.in_aborting_thread = False


class AbortReader:
    def __init__(self, drafts: list[Draft]) -> None:
        self._drafts = drafts
        self._by_writer: dict[str, _Abort] = {}
        # The writer, place and first line of each fatal message. One of them is an abort's reason.
        self._messages: deque[tuple[str, str, str]] = deque(maxlen=_RECENT_MESSAGES)

    def read(self, line: Line) -> bool:
        found = _LOGGED.search(line.text, 0, 4096) if "]" in line.text else None
        if found is None:
            return False
        prefix, words = line.writer_before(found.start()), found["words"] or ""
        if _QUOTED_BY_A_DUMP.search(prefix) or (prefix and not is_fatal(prefix)):
            return False
        writer, is_heading = identity(prefix), words.startswith("Runtime aborting")
        abort = self._by_writer.get(writer)
        begins = _LAST_WORDS.match(words) is not None
        earlier = next((each for each in reversed(self._messages) if each[0] == writer), None)
        if not is_heading and (earlier is None or earlier[1] != found["place"]):
            self._messages.append((writer, found["place"], words))
        if begins and (abort is None or self._is_another(abort, words)):
            abort = self._begin(prefix, line)
            abort.note(abort_message=earlier and earlier[2] if is_heading else words)
        if abort is None:
            return False
        abort.has_heading |= is_heading
        abort.take(words)
        return True

    @staticmethod
    def _is_another(abort: _Abort, words: str) -> bool:
        """A process aborts once. ART repeats a long reason at the end, and can fail as it dumps."""
        if abort.facts.get("pid") or not abort.has_heading or "recursively" in words:
            return False
        return words != abort.facts.get("abort_message")

    def _begin(self, prefix: str, line: Line) -> _Abort:
        abort = self._by_writer[identity(prefix)] = _Abort("native", prefix)
        pid, tid = ids_in(prefix, None)
        abort.note(from_abort_log=True, pid=pid, tid=tid, logged_at=line.second_of_day)
        self._drafts.append(abort)
        return abort
