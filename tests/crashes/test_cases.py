"""The stored cases, as they are and as people save them again."""

import io
import json
from pathlib import Path

import pytest

from pytest_arthook.crashes.files import read_crashes

CASES = sorted((Path(__file__).parents[1] / "data/crash-logs").glob("*.txt"))
NOISE = "03-14 00:00:01.000   612   701 D ConnectivityService: NetReassign [no changes]\n"


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines()).encode()


SAVINGS = {
    "utf-8": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr-cr-lf": lambda text: text.replace("\n", "\r\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16-no-bom": lambda text: text.encode("utf-16-le"),
    "cp1252": lambda text: ("Voilà le journal, ça plante:\n" + text).encode("cp1252"),
    "stray-bytes": lambda text: b"\xff\x81\x00\x90 junk\n" + text.encode(),
    "no-last-newline": lambda text: text.rstrip().encode(),
    "indented": each_line(lambda line: "    " + line),
    "unindented": each_line(str.lstrip),
    "trailing-spaces": each_line(lambda line: line + "  "),
    "tabs-as-spaces": each_line(str.expandtabs),
    "quoted": each_line(lambda line: "> " + line),
    "coloured": each_line(lambda line: f"\x1b[38;5;196m{line}\x1b[0m"),
    "double-spaced": each_line(lambda line: line + "\n"),
    "in-an-issue": lambda text: f"It dies on 3 phones:\n\n```log\n{text}\n```\nThanks!\n".encode(),
    "deep-in-a-log": lambda text: (NOISE * 3400 + text + "\n" + NOISE * 50).encode(),
}


def contains(actual, expected):
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: contains(actual[key], value) for key, value in expected.items()}
    return actual


def test_all_26_cases_are_here():
    assert len(CASES) == 26


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_case(case, saving):
    expected = json.loads(case.with_suffix(".expected.json").read_text())["crashes"]
    text = case.read_bytes().decode("utf-8-sig").replace("\r", "")

    crashes = read_crashes(io.BytesIO(SAVINGS[saving](text)), case.name)

    assert len(crashes) == len(expected)
    for crash, wanted in zip(crashes, expected, strict=True):
        assert contains(crash.to_json(), wanted) == wanted
