"""Describes what programs can depend on: the keys of each JSON document, and the options."""

import re

LAB = "--device=lab"
MAIN = "public class Main { public static void main(String[] words) { System.out.println(1); } }"
# By document: the words after `arthook`. They run in a folder with Main.java and crash.txt.
COMMANDS = {
    "check": ["check", "sample:repro", LAB, "--scenario=moving-gc", "--scenario=stack-traces"],
    "sweep": ["sweep", "sample:repro", LAB, "--victim=static"],
    "compare": ["compare", "sample:repro", "sample:fixed", LAB, "--victim=static", "--calls=100"],
    "hammer": ["hammer", "sample:rooted", LAB, "--calls=100", "--trust-hammer"],
    "run": ["run", "sample:rooted", "Main.java", LAB],
    "triage": ["triage", "crash.txt"],
    "doctor": ["doctor", LAB],
    "lab": ["lab", "list"],
    "error": ["sweep", "gone.aar"],
}
# Their keys are data.
_OPEN_MAPS = ("registers", "text_in_registers")


def typed_keys(value, path=""):
    """`results[].name: str` for each value that is not null."""
    if isinstance(value, dict) and not path.endswith(_OPEN_MAPS):
        return {key for name, each in value.items() for key in typed_keys(each, f"{path}.{name}")}
    if isinstance(value, list):
        return {f"{path}: list"} | {key for each in value for key in typed_keys(each, f"{path}[]")}
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return {path} if value is None else {path, f"{path}: {kind}"}


def options_in(help_text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", help_text))
