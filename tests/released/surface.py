"""Describes what programs can depend on: JSON keys, options, and the Python API."""

import dataclasses
import inspect
import re
from importlib import import_module

import typer

import pytest_arthook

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
    "bisect": ["bisect", "sample:repro", "sample:rooted", LAB, "--scenario=stack-traces"],
    "cache": ["cache"],
    "lab": ["lab", "list"],
    "error": ["sweep", "gone.aar"],
}
# Their keys are data.
_OPEN_MAPS = ("registers", "text_in_registers", "kinds")
_DOCUMENTED_IN_FULL = (
    *("Answer", "Grade", "Verdict", "StressFigures"),
    *("Report", "CompareReport", "BisectReport", "TriageReport"),
)


def typed_keys(value, path=""):
    """`results[].name: str` for each value that is not null."""
    if isinstance(value, dict) and not path.endswith(_OPEN_MAPS):
        return {key for name, each in value.items() for key in typed_keys(each, f"{path}.{name}")}
    if isinstance(value, list):
        return {f"{path}: list"} | {key for each in value for key in typed_keys(each, f"{path}[]")}
    kind = "number" if type(value) in (int, float) else type(value).__name__
    return {path} if value is None else {path, f"{path}: {kind}"}


def options_in(help_text):
    """Of pytest's help. Not those that the description of another one mentions."""
    heads = re.findall(r"(?m)^  (--\S+(?:, --\S+)*)", help_text)
    return set(re.findall(r"--[a-z][a-z-]+", " ".join(heads)))


def options_of(command):
    first, *verbs = command.split()
    found, app = import_module(f"pytest_arthook.cli.{first}").command, typer.Typer()
    if not verbs:
        app.command()(found)
    parser = (
        typer.main.get_command(found).commands[verbs[0]] if verbs else typer.main.get_command(app)
    )
    return {"--help", *(x for each in parser.params for x in (*each.opts, *each.secondary_opts))}


def python_names():
    """Each export, each of its parameters with its place or default, and each of its members."""
    names = {f"Options.{key}" for key in pytest_arthook.Options.__annotations__}
    for name in pytest_arthook.__all__:
        export = getattr(pytest_arthook, name)
        names.add(name)
        if inspect.isfunction(export) or name in ("Adapter", "Scenario", "Victim"):
            for at, each in enumerate(inspect.signature(export).parameters.values()):
                place = "" if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) else f" at {at}"
                default = "" if each.default is each.empty else f" = {each.default!r}"
                names.add(f"{name}({each.name}{place}{default})")
        elif name in _DOCUMENTED_IN_FULL:
            fields = dataclasses.fields(export) if dataclasses.is_dataclass(export) else ()
            members = [
                *(x.name for x in fields),
                *vars(export),
                *getattr(export, "__members__", ()),
            ]
            names |= {f"{name}.{each}" for each in members if not each.startswith("_")}
    return names
