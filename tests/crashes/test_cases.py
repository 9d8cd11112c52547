"""The stored cases, as they are and as people save them again."""

import gzip
import io
import json
from pathlib import Path

import pytest

from pytest_arthook.crashes.diagnosis import DiagnosisRules
from pytest_arthook.crashes.files import read_crashes

FOLDER = Path(__file__).parents[1] / "data/crash-logs"
CASES = sorted(path for path in FOLDER.iterdir() if path.suffix not in (".json", ".md"))
RULES = DiagnosisRules.load()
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
    "gzipped": lambda text: gzip.compress(text.encode()),
    "indented": each_line(lambda line: "    " + line),
    "unindented": each_line(str.lstrip),
    "trailing-spaces": each_line(lambda line: line + "  "),
    "tabs-as-spaces": each_line(str.expandtabs),
    "no-break-spaces": each_line(lambda line: line.replace(" ", "\xa0")),
    "quoted": each_line(lambda line: "> " + line),
    "coloured": each_line(lambda line: f"\x1b[38;5;196m{line}\x1b[0m"),
    "double-spaced": each_line(lambda line: line + "\n"),
    "in-an-issue": lambda text: f"It dies on 3 phones:\n\n```log\n{text}\n```\nThanks!\n".encode(),
    "deep-in-a-log": lambda text: (NOISE * 3400 + text + "\n" + NOISE * 50).encode(),
}
# JSON with other text around it is no export, and traces amid a log are a healthy process's.
NOT_FOR = {
    "studio_logcat_export_java": "cp1252 stray-bytes quoted coloured in-an-issue deep-in-a-log"
    " no-break-spaces",
    "anr_traces_file_no_heading": "deep-in-a-log",
}


def name_of(case):
    return case.name.partition(".")[0]


def contains(actual, expected):
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: contains(actual[key], value) for key, value in expected.items()}
    # A diagnosis may be given by its name alone.
    return actual["name"] if isinstance(actual, dict) and isinstance(expected, str) else actual


def assert_read_right(case, data):
    expected = json.loads((FOLDER / f"{name_of(case)}.expected.json").read_text())["crashes"]

    crashes = read_crashes(io.BytesIO(data), case.name)

    assert len(crashes) == len(expected)
    for crash, wanted in zip(crashes, expected, strict=True):
        diagnosis = RULES.diagnose(crash)
        found = {**crash.to_json(), "diagnosis": diagnosis and vars(diagnosis)}
        assert contains(found, wanted) == wanted


def test_all_45_cases_are_here():
    assert len(CASES) == 45


@pytest.mark.parametrize("case", CASES, ids=name_of)
def test_case(case):
    assert_read_right(case, case.read_bytes())


@pytest.mark.parametrize(
    ("case", "saving"),
    [
        pytest.param(case, saving, id=f"{name_of(case)}-{saving}")
        for case in CASES
        for saving in SAVINGS
        if saving not in NOT_FOR.get(name_of(case), "").split()
    ],
)
def test_case_saved_again(case, saving):
    data = gzip.decompress(case.read_bytes()) if case.suffix == ".gz" else case.read_bytes()

    assert_read_right(case, SAVINGS[saving](data.decode("utf-8-sig").replace("\r", "")))
