"""Each option of a run, declared once. pytest, the commands and the API all read it from here.

pytest imports this on every run, so it imports nothing that is slow to load.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Annotated, Any, TypedDict, cast, get_args

from pytest_arthook.core.errors import UsageError

MODES = ("shell", "app", "debuggable-app")
MAX_STALL_S = 86400
MAX_JOBS = 1024
MAX_CASES = 100_000
DEFAULT_TIMEOUT_S = 120.0


class Group(Enum):
    """A command takes whole groups."""

    DEVICE = auto()
    BUILD = auto()
    STRESS = auto()
    SHARING = auto()
    GENERATING = auto()
    # Each of these is named after its module in `reports.formats`.
    REPORT = auto()


@dataclass(frozen=True)
class Option:
    # `--FLAG` to a command, and `--arthook-FLAG` to pytest and to a command alike.
    flag: str
    group: Group | None
    help: str
    metavar: str | None = None
    default: Any = None
    # What a value must be, in words, and the test of that.
    limit: tuple[str, Callable[[Any], bool]] | None = None
    in_pytest: bool = True
    # A finding's replay line has it, unless it has its default.
    is_replayed: bool = False


def _report(name: str, what: str) -> Option:
    return Option(name, Group.REPORT, f"Write {what}.", "FILE")


def _wait(flag: str, what: str, default: float) -> Option:
    limit = "a number of seconds", lambda seconds: 0 <= seconds < math.inf
    return Option(flag, Group.DEVICE, f"How long to wait for {what}.", "SECONDS", default, limit)


_Names = Sequence[str] | None
_Paths = Sequence[str | Path] | None
_File = str | Path | None


class Options(TypedDict, total=False):
    """The keywords that every function which runs a build takes."""

    devices: Annotated[
        _Names,
        Option(
            "device",
            Group.DEVICE,
            "A serial, alias, model or codename, a filter such as api>=33, 'all', or a lab: "
            "lab, lab:arm64, lab:art14.",
            "SEL",
        ),
    ]
    plugins: Annotated[
        _Paths,
        Option(
            "plugin",
            Group.BUILD,
            "A Python file that adds adapters, victims, scenarios or signatures.",
            "FILE",
            is_replayed=True,
        ),
    ]
    symbols: Annotated[
        _Paths,
        Option(
            "symbols", Group.BUILD, "A folder of unstripped libraries.", "DIR", is_replayed=True
        ),
    ]
    sources: Annotated[
        _Paths,
        Option(
            "sources",
            Group.BUILD,
            "The build's sources, for the lines around a window: a folder, a jar or a zip.",
            "PATH",
            is_replayed=True,
        ),
    ]
    mode: Annotated[
        str,
        Option(
            "mode",
            Group.DEVICE,
            "shell (app_process), app or debuggable-app.",
            "MODE",
            default="shell",
            limit=(f"one of {', '.join(MODES)}", MODES.__contains__),
            is_replayed=True,
        ),
    ]
    stall: Annotated[
        float,
        Option(
            "stall",
            Group.STRESS,
            "How long a process may make no progress before it counts as hung.",
            "SECONDS",
            # Several times the longest step seen: a framework starting under qemu on a busy host.
            default=20.0,
            limit=(f"from 1 to {MAX_STALL_S} seconds", lambda seconds: 1 <= seconds <= MAX_STALL_S),
            is_replayed=True,
        ),
    ]
    lease_wait: Annotated[float, _wait("lease-wait", "a device that another run holds", 3600.0)]
    # Long enough for a phone to reboot.
    reconnect: Annotated[float, _wait("reconnect", "a device that was lost", 90.0)]
    trust_hammer: Annotated[
        bool,
        Option(
            "trust-hammer",
            Group.STRESS,
            "Let surviving the hammer pass where no probe can go.",
            default=False,
            is_replayed=True,
        ),
    ]
    seed: Annotated[
        int,
        Option("seed", Group.GENERATING, "What the scenario `generated` starts from.", "N", 0),
    ]
    cases: Annotated[
        int,
        Option(
            "cases",
            Group.GENERATING,
            "How many cases the scenario `generated` tries.",
            "N",
            default=300,
            limit=(f"from 1 to {MAX_CASES}", lambda count: 1 <= count <= MAX_CASES),
        ),
    ]
    jobs: Annotated[
        int | None,
        Option(
            "jobs",
            Group.SHARING,
            "How many labs share the work. Else one for each core.",
            "N",
            limit=(f"from 1 to {MAX_JOBS}", lambda count: 1 <= count <= MAX_JOBS),
            in_pytest=False,
        ),
    ]
    share: Annotated[
        bool,
        Option(
            "share",
            Group.SHARING,
            "Devices of one kind share the work, where each would else do all of it.",
            default=False,
        ),
    ]
    results: Annotated[
        str | Path,
        Option(
            "results", Group.BUILD, "Where tombstones and logs are saved.", "DIR", "arthook-results"
        ),
    ]
    junit: Annotated[_File, _report("junit", "a JUnit report with one suite for each device")]
    html: Annotated[_File, _report("html", "a self-contained page")]


class AllOptions(Options, total=False):
    """With those that only pytest and some of the functions take."""

    scenarios: Annotated[_Names, Option("scenario", None, "This scenario, or all.", "NAME")]
    tests: Annotated[
        _Paths, Option("tests", None, "JUnit 4 tests: a source file, a folder or a jar.", "PATH")
    ]
    rivals: Annotated[
        _Names,
        Option(
            "rival",
            None,
            "What another thread does at each site: gc, mid-gc, call, call-other, unhook, hook, "
            "stack, suspend or all; for tests and mains also race or none. The default is gc and "
            "mid-gc, gc alone for tests, and none for a main.",
            "NAME",
        ),
    ]
    skip: Annotated[
        _Names,
        Option("skip", None, "Put no probe in this, or in 'generated' code.", "PACKAGE-OR-LIBRARY"),
    ]
    timeout: Annotated[
        float,
        Option(
            "timeout",
            None,
            "After this a JUnit test or a main that runs with no rival has hung.",
            "SECONDS",
            DEFAULT_TIMEOUT_S,
        ),
    ]
    known: Annotated[
        _File, Option("known", None, "Known findings: only new or vanished ones fail.", "FILE")
    ]
    # A command prints its JSON.
    json: Annotated[_File, _report("json", "every result as JSON")]


@dataclass(frozen=True)
class Declared:
    name: str
    option: Option
    # Of one value: str, Path, float, int or bool.
    kind: type
    is_list: bool

    @property
    def help(self) -> str:
        return self.option.help + (" Repeatable." if self.is_list else "")


def _declared(name: str, annotation: object) -> Declared:
    def types_in(given: object) -> set[object]:
        return {given}.union(*map(types_in, get_args(given)))

    written, option = get_args(annotation)
    kind = next(each for each in (Path, bool, float, int, str) if each in types_in(written))
    return Declared(name, option, kind, written in (_Names, _Paths))


DECLARED = {name: _declared(name, each) for name, each in AllOptions.__annotations__.items()}
REPORTS = [name for name, each in DECLARED.items() if each.option.group is Group.REPORT]


def completed(given: Mapping[str, object], folder: Path = Path()) -> AllOptions:
    """Every option, with its default if it was not given. Paths are taken from `folder`."""

    def one(kind: type, value: Any) -> object:
        return folder / path_of(value) if kind is Path else value

    options: dict[str, object] = {}
    for name, each in DECLARED.items():
        value: Any = given.get(name)
        if each.is_list:
            options[name] = tuple(one(each.kind, item) for item in listed(value))
            continue
        value = each.option.default if value in (None, "") else value
        value = value.strip().lower() if each.kind is str and each.option.limit else value
        options[name] = None if value is None else one(each.kind, value)
    return cast(AllOptions, options)


def require_within_limits(options: Mapping[str, object]) -> None:
    for name, value in options.items():
        option = DECLARED[name].option
        if option.limit and value is not None and not option.limit[1](value):
            raise UsageError(f"--{option.flag} must be {option.limit[0]}, not {_typed(value)}")


def replay_words(options: Mapping[str, Any], groups: Iterable[Group]) -> list[str]:
    """What gives these options to a command that takes those groups."""
    words, taken = [], set(groups)
    for each in DECLARED.values():
        option, value = each.option, options[each.name]
        if option.is_replayed and option.group in taken and value != option.default:
            for item in value if each.is_list else [value]:
                words += [f"--{option.flag}", *([] if each.kind is bool else [_typed(item)])]
    return words


def listed(given: Sequence[str | Path] | Path | None) -> tuple[str, ...]:
    """One name is as good as a list of one, though Python takes it for a list of letters."""
    return (str(given),) if isinstance(given, str | Path) else tuple(map(str, given or ()))


def path_of(given: str | Path) -> Path:
    return Path(given).expanduser()


def paths_of(given: Sequence[str | Path] | Path | None) -> list[Path]:
    return list(map(path_of, listed(given)))


def _typed(value: object) -> str:
    if isinstance(value, Path):
        return str(value.absolute())
    return f"{value:g}" if isinstance(value, float) else str(value)
