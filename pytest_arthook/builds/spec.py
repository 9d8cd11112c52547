"""What `--build` can say: `[NAME=]SOURCE[,SOURCE…][[OPTION=VALUE,…]]`."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_arthook.core.errors import UsageError
from pytest_arthook.toolchain.maven import Coordinates

SAMPLE_PREFIX = "sample:"
_NAME = re.compile(r"([\w.+ -]+?)\s*=\s*(.*)", re.DOTALL)
_OPTIONS = re.compile(r"(.*?)\s*\[([^][]*)\]", re.DOTALL)

# A file, coordinates, or the name of a sample.
Part = Path | Coordinates | str


@dataclass(frozen=True)
class BuildSpec:
    name: str
    parts: tuple[Part, ...]
    options: Mapping[str, str]
    is_named: bool
    # A lone APK is an app to install, except where only a build's code can be meant.
    can_be_an_app: bool = True

    @property
    def id(self) -> str:
        return "+".join([self.name, *(f"{key}={value}" for key, value in self.options.items())])

    @property
    def is_apk(self) -> bool:
        first, *others = self.parts
        is_lone = self.can_be_an_app and not others
        return is_lone and isinstance(first, Path) and first.suffix.lower() == ".apk"

    @property
    def source(self) -> str:
        """Names the same build from any folder."""
        parts = (f"{SAMPLE_PREFIX}{each}" if isinstance(each, str) else each for each in self.parts)
        options = ",".join(f"{key}={value}" for key, value in self.options.items())
        return ",".join(map(str, parts)) + (f"[{options}]" if options else "")


def parse_build(text: str, folder: Path) -> BuildSpec:
    """A file that exists is that file, whatever its name holds. Paths are relative to `folder`."""
    rest, name, options = _unquoted(text), None, {}
    if (found := _OPTIONS.fullmatch(rest)) and not _is_file(_split(rest, folder)[-1], folder):
        rest, options = found[1], _parse_options(found[2])
    if (found := _NAME.fullmatch(rest)) and not _is_file(_split(rest, folder)[0], folder):
        name, rest = found[1], _unquoted(found[2])
    parts = tuple(_parse_part(word, folder) for word in _split(rest, folder) if word)
    if not parts:
        raise UsageError(f"the build {text!r} names no AAR, coordinates or sample")
    return BuildSpec(name or _default_name(parts[0]), parts, options, is_named=name is not None)


def parse_builds(texts: Iterable[str], folder: Path) -> list[BuildSpec]:
    """Gradle gives every AAR the same name, so unnamed builds that clash are numbered."""
    specs: dict[str, BuildSpec] = {}
    for text in dict.fromkeys(texts):
        first = spec = parse_build(text, folder)
        if spec.is_named and spec.id in specs:
            raise UsageError(f"two builds are named {spec.name!r}")
        number = 1
        while spec.id in specs:
            number += 1
            spec = replace(first, name=f"{first.name}-{number}")
        specs[spec.id] = spec
    return list(specs.values())


def _split(text: str, folder: Path) -> list[str]:
    """At each comma that is not within the path of a file."""
    pieces, words = text.split(","), []
    while pieces:
        runs = {end: _unquoted(",".join(pieces[:end])) for end in range(1, len(pieces) + 1)}
        end = max((end for end, run in runs.items() if _is_file(run, folder)), default=1)
        words.append(runs[end])
        del pieces[:end]
    return words


def _unquoted(text: str) -> str:
    """An ini file keeps the quotes that a shell would take off."""
    text = text.strip()
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return text[1:-1] if is_quoted and f"{text[0]}," not in text[1:] else text


def _path(word: str, folder: Path) -> Path:
    return (folder / os.path.expanduser(word)).absolute()  # noqa: PTH111


def _is_file(word: str, folder: Path) -> bool:
    # Unlike pathlib's, this does not raise on a name that is too long.
    return os.path.isfile(_path(word, folder))  # noqa: PTH113


def _parse_part(word: str, folder: Path) -> Part:
    if _is_file(word, folder):
        return _path(word, folder)
    if word.lower().startswith(SAMPLE_PREFIX):
        return word[len(SAMPLE_PREFIX) :].strip().lower()
    if coordinates := Coordinates.parse(word):
        return coordinates
    is_folder = os.path.isdir(_path(word, folder))  # noqa: PTH112
    raise UsageError(
        f"{word} is a folder, not an AAR"
        if is_folder
        else f"there is no file {word}; nor is it GROUP:ARTIFACT:VERSION or sample:NAME"
    )


def _parse_options(text: str) -> dict[str, str]:
    pairs = [each.partition("=") for each in text.split(",") if each.strip()]
    if not all(key.strip() and value.strip() for key, _, value in pairs):
        raise UsageError(f"write a build's options as [KEY=VALUE,...], not [{text}]")
    return {key.strip().lower(): value.strip() for key, _, value in pairs}


def _default_name(part: Part) -> str:
    if isinstance(part, Coordinates):
        return f"{part.artifact}-{part.version}"
    return part.stem if isinstance(part, Path) else part
