"""Reads an event that was saved from Sentry as JSON."""

import json
import re
from typing import Any

from pytest_arthook.crashes.draft import MAX_FRAMES
from pytest_arthook.crashes.model import Crash, Frame, Kind

_START = re.compile(r'\s*\{\s*"event_id"\s*:')
_SIGNAL = re.compile(r"SIG[A-Z]+\b")


def is_event(start: str) -> bool:
    return _START.match(start) is not None


def crashes_in(export: str) -> list[Crash]:
    """An exception that the app caught is no crash. Raises ValueError for any other JSON."""
    try:
        event = json.loads(export)
        # Causes come first, and only the outermost exception says whether it was caught.
        thrown = event["exception"]["values"][-1]
        mechanism = thrown.get("mechanism") or {}
        if thrown["type"] == "ApplicationNotResponding":
            return [_crash("anr", thrown, event)]
        signal = (mechanism.get("meta") or {}).get("signal") or {}
        if named := _SIGNAL.match(signal.get("name") or thrown["type"]):
            code = _text(signal.get("code_name"))
            return [_crash("native", thrown, event, signal=named[0], code=code)]
        if mechanism.get("handled") is not False and event.get("level") != "fatal":
            return []
        name = ".".join(filter(None, [thrown.get("module"), thrown["type"]]))
        return [_crash("java", thrown, event, exception=name)]
    except KeyError as error:
        raise ValueError(f"it lacks {error}") from error
    except (TypeError, AttributeError, IndexError, OverflowError, RecursionError) as error:
        raise ValueError("its exception has another form") from error


def _crash(kind: Kind, thrown: Any, event: Any, **facts: Any) -> Crash:
    threads = (event.get("threads") or {}).get("values") or []
    thread: Any = next((each for each in threads if each.get("id") == thrown.get("thread_id")), {})
    stack = thrown.get("stacktrace") or thread.get("stacktrace") or {}
    return Crash(
        kind,
        thread=_text(thread.get("name")),
        cause=_text(thrown.get("value")),
        frames=tuple(map(_frame, (stack.get("frames") or [])[::-1][:MAX_FRAMES])),
        **facts,
    )


def _frame(frame: Any) -> Frame:
    function, file = _text(frame.get("function")), _text(frame.get("filename"))
    line = int(frame.get("lineno") or 0)
    if not (address := frame.get("instruction_addr")):
        symbol = ".".join(filter(None, [frame.get("module"), function]))
        return Frame(symbol=symbol or None, file=file, line=line if line > 0 else None)
    return Frame(
        module=_text(frame.get("package")) or "<unknown>",
        symbol=function,
        pc=int(address, 16) - int(frame.get("image_addr") or "0", 16),
        file=file,
        line=line or None,
    )


def _text(value: Any) -> str | None:
    return None if value is None else str(value).partition("\n")[0] or None
