"""Runs the agent once, and again if the device was lost before there was an answer."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from pytest_arthook.builds.programs import Program
from pytest_arthook.core import progress
from pytest_arthook.core.errors import DeviceError, DeviceLost
from pytest_arthook.crashes.diagnosis import LogFinding
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.stress.endings import ending_after_loss, ending_of
from pytest_arthook.stress.events import Transcript, listen
from pytest_arthook.stress.launch import Launch
from pytest_arthook.stress.outcome import Ending, Outcome
from pytest_arthook.stress.target import Target
from pytest_arthook.stress.victims import victims_program

Setting = str | int | Sequence[str | int]

EXIT_TIMEOUT_S = 30
RETRIES_AFTER_LOSS = 2
_COLLECTOR = re.compile(r"Explicit (.+?) GC freed")
# A run has one of these for every GC.
_CHATTER = re.compile(r"GC freed|Skipping GC|WaitForGcToComplete|GC moved|Starting a blocking GC")


@dataclass(frozen=True)
class AgentRun:
    transcript: Transcript
    ending: Ending
    collector: str | None = None
    log_findings: tuple[LogFinding, ...] = ()
    lost_log: str | None = None
    retries: int = 0

    @property
    def evidence(self) -> dict[str, int | str]:
        return {event["name"]: event["value"] for event in self.transcript.named("evidence")}


def run_agent(
    target: Target,
    scenario: str,
    settings: Mapping[str, Setting],
    *,
    probed: bool = False,
    programs: Iterable[Program] = (),
    start_framework: bool = True,
) -> AgentRun:
    """Runs the Java class `scenario` in a new process."""
    every: dict[str, Setting] = {
        "scenario": scenario,
        "stall_ms": int(target.stall_s * 1000),
        "ballast": 1,
        "cases_done": 0,
        **settings,
    }
    if target.build is not None and start_framework:
        every["adapter"] = target.build.adapter_class
        every.update({f"option.{key}": value for key, value in target.build.options.items()})
    texts = {key: _text(value) for key, value in every.items()}
    launch = Launch(target.build, probed, tuple(programs), victims_program(target.hooks), texts)
    for retries in range(RETRIES_AFTER_LOSS + 1):
        run, is_back = _attempt(target, launch)
        run = replace(run, retries=retries)
        if run.ending.outcome is not Outcome.DEVICE_LOST or not is_back:
            break
        progress.say(f"{run.ending.detail}; it is back")
    return run


def _text(value: Setting) -> str:
    if isinstance(value, str):
        return value
    return str(int(value)) if isinstance(value, int) else ",".join(map(str, value))


def _attempt(target: Target, launch: Launch) -> tuple[AgentRun, bool]:
    """The run, and whether the device is there after it."""
    transcript, log, is_there = Transcript(), target.log.since_now(), True
    try:
        log.resume()
        with target.launcher(target.device, launch) as process:
            transcript.pid = process.pid
            listen(process, target, transcript)
            if not (transcript.timed_out or transcript.frozen):
                transcript.status = process.wait(EXIT_TIMEOUT_S)
            ending = ending_of(target, process, log, transcript)
    except DeviceLost as lost:
        is_there = target.device.wait_until_back(target.reconnect_s)
        ending = ending_after_loss(target, log, transcript, lost)
        with suppress(DeviceError):
            log.resume()
    return _with_log(target, log, transcript, ending), is_there


def _with_log(target: Target, log: Logcat, transcript: Transcript, ending: Ending) -> AgentRun:
    collector, said = None, dict[str, None]()
    for message in (line.message for line in log if line.pid == transcript.pid):
        if not _CHATTER.search(message):
            said[message] = None
        elif collector is None and (found := _COLLECTOR.search(message)):
            collector = found[1]
    if ending.outcome is not Outcome.PASSED:
        ending = replace(ending, log=log.text())
    if ending.crash is not None and ending.outcome is Outcome.CRASHED:
        hooked = target.build is not None
        ending = replace(
            ending, diagnosis=target.knowledge.diagnose(ending.crash, log=said, hooked=hooked)
        )
    findings = tuple(target.knowledge.log_findings(said))
    return AgentRun(transcript, ending, collector, findings, log.lost)
