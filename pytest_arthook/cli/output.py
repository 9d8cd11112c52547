"""How every command prints and exits."""

import json
import sys
from collections.abc import Mapping
from typing import Any, NoReturn

from pytest_arthook.core.text import printable
from pytest_arthook.results.judge import Answer

JSON_VERSION = 1


class Finished(SystemExit):
    """A command has printed its answer."""


def print_json(content: Mapping[str, Any]) -> None:
    print(json.dumps({"version": JSON_VERSION, **content}, indent=1))


def finish(status: Answer, content: Mapping[str, Any], text: str, *, as_json: bool) -> NoReturn:
    if as_json:
        print_json(content)
    else:
        print(printable(text))
    # Now, while a full disk or a closed pipe can still be an error of ours.
    sys.stdout.flush()
    raise Finished(int(status))
