"""What the commands that run a build share."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from pytest_arthook.builds.build import Build
from pytest_arthook.builds.spec import BuildSpec, parse_build
from pytest_arthook.cli.output import FINDING, GOOD, NO_ANSWER
from pytest_arthook.core import progress
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.text import printable
from pytest_arthook.reports.record import Record, Subject, make_record
from pytest_arthook.rig.hooks import load_hooks
from pytest_arthook.rig.plan import make_plan
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.settings import Settings
from pytest_arthook.rig.slots import Slot
from pytest_arthook.stress.known import Key, change_in
from pytest_arthook.stress.result import Result
from pytest_arthook.stress.target import DEFAULT_STALL_S, Target


def framework(source: str) -> BuildSpec:
    spec = parse_build(source, Path.cwd())
    if spec.is_apk:
        raise UsageError(
            f"{source} is an APK; this takes a framework's AAR. An APK is for the app fixture."
        )
    return spec


def settings_of(
    builds: Sequence[BuildSpec],
    devices: Sequence[str] | None,
    plugins: Sequence[Path] | None,
    symbols: Sequence[Path] | None,
    mode: str,
    lease_wait_s: float,
    reconnect_s: float,
    stall_s: float = DEFAULT_STALL_S,
    trust_hammer: bool = False,
) -> Settings:
    return Settings(
        devices=tuple(devices or ()),
        builds=tuple(builds),
        plugins=tuple(path.expanduser() for path in plugins or ()),
        symbols=tuple(path.expanduser() for path in symbols or ()),
        mode=mode.strip().lower(),
        lease_wait_s=lease_wait_s,
        reconnect_s=reconnect_s,
        stall_s=stall_s,
        trust_hammer=trust_hammer,
    )


@contextmanager
def open_rig(settings: Settings) -> Iterator[Rig]:
    hooks = load_hooks(settings.plugins)
    plan = make_plan(settings, hooks)
    for line in plan.header():
        progress.say(printable(line.removeprefix("arthook").lstrip(": ")))
    with closing(Rig(settings, hooks, plan)) as rig:
        rig.lease_all()
        yield rig


def record_of(
    name: str, slot: Slot, build: Build, result: Result, results: Path, started: float
) -> Record:
    subject = Subject(
        f"{name}[{slot.name}-{build.id}]", slot.name, slot.info, build.id, build.digest
    )
    return make_record(subject, result, results, time.monotonic() - started)


def on_each_device(
    rig: Rig, name: str, results: Path, run: Callable[[Target], Result]
) -> list[Record]:
    """With the rig's one build."""
    records = []
    for slot in rig.plan.slots:
        build, started = rig.plan.builds[0], time.monotonic()
        records.append(record_of(name, slot, build, run(rig.target(slot, build)), results, started))
    return records


def status_of(records: Sequence[Record], known: set[Key] | None = None) -> int:
    def is_finding(record: Record) -> bool:
        return bool(record["findings"] if known is None else change_in(record, known))

    def is_no_answer(record: Record) -> bool:
        return bool(record["doubts"]) or record["status"] == "error"

    skipped = [each["name"] for each in records if each["outcome"] == "skipped"]
    if "moving-gc" in skipped or len(skipped) == len(records):
        return NO_ANSWER
    if any(map(is_finding, records)):
        return FINDING
    return NO_ANSWER if any(map(is_no_answer, records)) else GOOD


def texts_of(records: Sequence[Record]) -> str:
    return "\n\n".join(
        f"{record['build']} on {record['device']}: {record['text']}" for record in records
    )
