"""Runs the agent once and says how it ended."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from pytest_arthook.builds.programs import Program
from pytest_arthook.core.errors import DeviceError
from pytest_arthook.crashes.diagnosis import LogFinding
from pytest_arthook.devices.evidence import CrashEvidence, collect_crash
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.stress.events import Event, Transcript, listen
from pytest_arthook.stress.launch import AgentProcess, Launch
from pytest_arthook.stress.outcome import Ending, Outcome
from pytest_arthook.stress.target import Target
from pytest_arthook.stress.victims import victims_program

Setting = str | int | Sequence[str | int]

EXIT_TIMEOUT_S = 30
DUMP_TIMEOUT_S = 30
SIGABRT = 6
# Linux's numbers, whatever the host's are. These are the signals that Android makes a dump for.
FATAL_SIGNALS = {
    4: "SIGILL",
    5: "SIGTRAP",
    6: "SIGABRT",
    7: "SIGBUS",
    8: "SIGFPE",
    11: "SIGSEGV",
    16: "SIGSTKFLT",
    31: "SIGSYS",
}
STATUS_OF_SIGNAL_0 = 128
COLLECTOR = re.compile(r"Explicit (.+?) GC freed")


@dataclass(frozen=True)
class AgentRun:
    transcript: Transcript
    ending: Ending
    status: int | None
    collector: str | None
    log_findings: tuple[LogFinding, ...]
    lost_log: str | None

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
    log = target.log.since_now()
    with target.launcher(target.device, launch) as process:
        transcript = listen(process, target)
        status = None if transcript.timed_out or transcript.frozen else process.wait(EXIT_TIMEOUT_S)
        ending = _ending(target, process, log, transcript, status)
    log.sync()
    own_lines = [line.message for line in log.lines if line.pid == process.pid]
    if ending.outcome is not Outcome.PASSED:
        ending = replace(ending, log=log.text())
    if ending.crash is not None and ending.outcome is Outcome.CRASHED:
        hooked = target.build is not None
        diagnosis = target.knowledge.diagnose(ending.crash, log=own_lines, hooked=hooked)
        ending = replace(ending, diagnosis=diagnosis)
    collectors = (found[1] for line in own_lines if (found := COLLECTOR.search(line)))
    findings = tuple(target.knowledge.log_findings(own_lines))
    return AgentRun(transcript, ending, status, next(collectors, None), findings, log.lost)


def reported_ending(event: Event) -> Ending:
    return Ending(
        Outcome(event["outcome"]),
        event.get("detail", ""),
        exception=event.get("exception"),
        java_stack=event.get("stack", ""),
    )


def _text(value: Setting) -> str:
    if isinstance(value, str):
        return value
    return str(int(value)) if isinstance(value, int) else ",".join(map(str, value))


def _ending(
    target: Target, process: AgentProcess, log: Logcat, transcript: Transcript, status: int | None
) -> Ending:
    signal = FATAL_SIGNALS.get((status or 0) - STATUS_OF_SIGNAL_0)
    if not transcript.last("start") and not transcript.timed_out:
        # None of the build's code has run yet.
        said = "\n".join([*transcript.output, process.stderr, log.text()]).strip()[-2000:]
        raise DeviceError(target.device.name, f"the agent did not start (status {status}):\n{said}")
    if signal:
        evidence = collect_crash(target.device, log, process.pid, DUMP_TIMEOUT_S)
        return _with_dump(target, Ending(Outcome.CRASHED, f"{signal}, with no dump"), evidence)
    if last := transcript.last("end"):
        return _unless_dumped(target, process, log, reported_ending(last))
    if transcript.timed_out:
        return Ending(Outcome.INCONCLUSIVE, "the time ran out while it was still at work")
    if transcript.frozen:
        process.signal(SIGABRT)
        evidence = collect_crash(target.device, log, process.pid, DUMP_TIMEOUT_S)
        detail = "the whole VM stopped answering, so it was sent SIGABRT for its native stacks"
        return _with_dump(target, Ending(Outcome.HUNG, detail), evidence)
    detail = f"the process left with status {status} before the end"
    return _unless_dumped(target, process, log, Ending(Outcome.INCONCLUSIVE, detail))


def _unless_dumped(target: Target, process: AgentProcess, log: Logcat, ending: Ending) -> Ending:
    """One thread can end the process in good order while another is dying of a signal."""
    log.sync()
    if log.find("Fatal signal", pid=process.pid) is None:
        return ending
    evidence = collect_crash(target.device, log, process.pid, DUMP_TIMEOUT_S)
    return _with_dump(target, Ending(Outcome.CRASHED, "a fatal signal, with no dump"), evidence)


def _with_dump(target: Target, ending: Ending, evidence: CrashEvidence | None) -> Ending:
    if evidence is None:
        return ending
    crash = target.symbols.resolve(evidence.crash)
    ending = replace(ending, crash=crash, tombstone=evidence.tombstone or evidence.dump)
    return replace(ending, detail=ending.signature) if ending.outcome is Outcome.CRASHED else ending
