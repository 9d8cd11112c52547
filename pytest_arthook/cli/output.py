"""How every command prints and exits."""

import json
from collections.abc import Mapping
from typing import Any, NoReturn

from pytest_arthook.core.text import printable

GOOD, FINDING, NO_ANSWER = 0, 1, 2
JSON_VERSION = 1


class Finished(SystemExit):
    """A command has printed its answer."""


def print_json(content: Mapping[str, Any]) -> None:
    print(json.dumps({"version": JSON_VERSION, **content}, indent=1))


def finish(status: int, content: Mapping[str, Any], text: str, *, as_json: bool) -> NoReturn:
    if as_json:
        print_json(content)
    else:
        print(printable(text))
    raise Finished(status)
