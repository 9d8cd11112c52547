"""Reads the `.logcat` files that Android Studio exports, which are JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

_START = re.compile(r'\s*\{\s*"(?:metadata|logcatMessages)"\s*:')


def is_export(start: str) -> bool:
    return _START.match(start) is not None


def logcat_lines(export: str) -> Iterator[str]:
    """As `logcat -v threadtime` prints them, in UTC. Raises ValueError for any other JSON."""
    try:
        for entry in json.loads(export)["logcatMessages"]:
            prefix = _prefix(entry["header"])
            yield "".join(f"{prefix}{line}\n" for line in entry["message"].split("\n"))
    except KeyError as error:
        raise ValueError(f"it lacks {error}") from error
    except (TypeError, AttributeError, RecursionError) as error:
        raise ValueError("its messages have another form") from error


def _prefix(header: Any) -> str:
    minutes, second = divmod(header["timestamp"]["seconds"] % 86400, 60)
    clock = f"{minutes // 60:02}:{minutes % 60:02}:{second:02}.000"
    return f"{clock} {header['pid']} {header['tid']} {header['logLevel'][:1]} {header['tag']}: "
