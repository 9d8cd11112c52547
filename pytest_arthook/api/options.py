"""The keywords that every function which runs a build takes. Each is an option of the commands."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from pytest_arthook.builds.spec import BuildSpec, parse_build
from pytest_arthook.core.errors import UsageError
from pytest_arthook.reports.files import ReportFile
from pytest_arthook.rig.settings import Settings

# As `--build` takes it, or the path of an AAR.
BuildSource = str | Path


class Options(TypedDict, total=False):
    devices: Sequence[str] | None
    plugins: Sequence[str | Path] | None
    symbols: Sequence[str | Path] | None
    mode: str
    # In seconds.
    stall: float
    lease_wait: float
    reconnect: float
    trust_hammer: bool
    # How many labs of each kind share the work. By default, as many as there are cores.
    jobs: int | None
    # Phones of one kind share the work, where each would else do all of it.
    share: bool
    results: str | Path
    junit: str | Path | None
    html: str | Path | None


def framework(source: BuildSource) -> BuildSpec:
    spec = parse_build(str(source), Path.cwd())
    if spec.is_apk:
        raise UsageError(
            f"{source} is an APK; this takes a framework's AAR. An APK is for the app fixture."
        )
    return spec


def settings_of(builds: Sequence[BuildSpec], options: Options) -> Settings:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return Settings(
        devices=listed(options.get("devices")),
        builds=tuple(builds),
        plugins=tuple(map(path_of, listed(options.get("plugins")))),
        symbols=tuple(map(path_of, listed(options.get("symbols")))),
        mode=options.get("mode", Settings.mode).strip().lower(),
        stall_s=options.get("stall", Settings.stall_s),
        lease_wait_s=options.get("lease_wait", Settings.lease_wait_s),
        reconnect_s=options.get("reconnect", Settings.reconnect_s),
        trust_hammer=options.get("trust_hammer", False),
        results=path_of(options.get("results", Settings.results)),
    )


def report_files(options: Options) -> list[ReportFile]:
    named = {"junit": options.get("junit"), "html": options.get("html")}
    return [ReportFile(name, path_of(path)) for name, path in named.items() if path]


def listed(given: Sequence[str | Path] | Path | None) -> tuple[str, ...]:
    """One name is as good as a list of one, though Python takes it for a list of letters."""
    return (str(given),) if isinstance(given, str | Path) else tuple(map(str, given or ()))


def path_of(given: str | Path) -> Path:
    return Path(given).expanduser()
