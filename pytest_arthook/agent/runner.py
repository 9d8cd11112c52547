"""Launches the agent once, and again if something from outside kept it from an answer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_arthook.agent.causes import as_crash
from pytest_arthook.agent.endings import ending_after_loss, ending_of
from pytest_arthook.agent.events import Transcript, listen
from pytest_arthook.agent.hold import HeldProcess, Hold
from pytest_arthook.agent.launch import Launch
from pytest_arthook.agent.missing_names import missing_names
from pytest_arthook.agent.outside_faults import STOPPED_FROM_OUTSIDE, unless_from_outside
from pytest_arthook.agent.process_log import ProcessLog, lines_of_case
from pytest_arthook.agent.refusals import with_refusal
from pytest_arthook.agent.target import Target
from pytest_arthook.agent.victims import victims_program
from pytest_arthook.builds.build import Probes
from pytest_arthook.builds.programs import Program
from pytest_arthook.core import progress
from pytest_arthook.core.errors import DeviceError, DeviceLost
from pytest_arthook.crashes.diagnosis import LogFinding, RunFacts
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.devices.own_lines import text_about
from pytest_arthook.results.findings import guard_findings
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.result import Result
from pytest_arthook.toolchain.trap import trap_library

Setting = str | int | Sequence[str | int]
# Says, from what a process reported, what it was being put through as it ended.
Facts = Callable[[Transcript], RunFacts]

EXIT_TIMEOUT_S = 30
RETRIES = 2


@dataclass(frozen=True)
class Execution:
    """What came of one launch."""

    transcript: Transcript
    ending: Ending
    collector: str | None = None
    log_findings: tuple[LogFinding, ...] = ()
    lost_log: str | None = None
    retries: int = 0
    # The endings of its cases, less one that the process died in.
    cases: tuple[Ending, ...] = ()

    @property
    def evidence(self) -> dict[str, int | str]:
        events = self.transcript.named("evidence")
        return {event.text("name"): event.fields["value"] for event in events}


def no_facts(transcript: Transcript) -> RunFacts:
    return RunFacts()


def launch_agent(
    target: Target,
    scenario: str,
    settings: Mapping[str, Setting],
    *,
    probes: Probes = Probes.NONE,
    files: Iterable[Path] = (),
    facts: Facts = no_facts,
    programs: Iterable[Program] = (),
    start_framework: bool = True,
    users_classes: Iterable[Path] = (),
) -> Execution:
    """Has a new process run the Java class `scenario`. `files` go beside the libraries.

    A lab gets the rest of Android's framework if one of the jars `users_classes` names any of it.
    """
    every: dict[str, Setting] = {
        "scenario": scenario,
        "stall_ms": int(target.stall_s * 1000),
        "ballast": target.ballast,
        "cases_done": 0,
        **settings,
    }
    if target.build is not None and start_framework:
        every["adapter"] = target.build.adapter_class
        every.update({f"option.{key}": value for key, value in target.build.options.items()})
    texts = {key: _text(value) for key, value in every.items()}
    build = target.build or target.build_for_victims
    own = build.libraries(target.abi) if build else []
    libraries = (*own, *filter(None, [trap_library(target.abi)]), *files)
    launch = Launch(
        build,
        probes if target.build else Probes.NONE,
        tuple(programs),
        victims_program(target.registry, build),
        texts,
        target.abi,
        libraries,
        target.boot_jars(users_classes),
    )
    hold = target.launcher if isinstance(target.launcher, Hold) else None
    if hold and hold.covers(launch):
        # A VM that a debugger has stopped is silent, but has not hung.
        target = replace(target, stall_s=target.stall_s + hold.seconds)
    for retries in range(RETRIES + 1):
        execution, is_there = _attempt(target, launch, facts)
        ending = execution.ending
        if hold:
            hold.note(ending)
        if not is_there or not (
            ending.outcome is Outcome.DEVICE_LOST or ending.detail == STOPPED_FROM_OUTSIDE
        ):
            break
        if retries < RETRIES:
            progress.say(f"{ending.detail}; trying again")
    return replace(execution, retries=retries)


def absorb(result: Result, executions: Sequence[Execution], *, with_guards: bool = True) -> None:
    """Takes into the result what the executions said beside their endings."""
    result.processes += len(executions)
    for execution in executions:
        result.collector = result.collector or execution.collector
        if execution.retries:
            result.evidence["retries"] = int(result.evidence.get("retries", 0)) + execution.retries
        lost = f"log lines were lost: {execution.lost_log}"
        if execution.lost_log and lost not in result.notes:
            result.notes.append(lost)
        for event in execution.transcript.named("doubt"):
            result.doubt(event.text("detail"))
        for finding in guard_findings(execution.log_findings) if with_guards else ():
            if all(finding.method != known.method for known in result.findings):
                result.findings.append(finding)


def _text(value: Setting) -> str:
    if isinstance(value, str):
        return value
    return str(int(value)) if isinstance(value, int) else ",".join(map(str, value))


def _attempt(target: Target, launch: Launch, facts: Facts) -> tuple[Execution, bool]:
    """The execution, and whether the device is there after it."""
    transcript, log, is_there = Transcript(), target.log.since_now(), True
    try:
        log.resume()
        with target.launcher(target.device, launch) as process:
            transcript.pid = process.pid
            listen(process, target, transcript)
            # So a time limit that ran out, such as a JUnit test's own, is no fault of the build.
            transcript.was_stopped |= isinstance(process, HeldProcess) and process.was_held
            if not (transcript.timed_out or transcript.frozen):
                transcript.status = process.wait(EXIT_TIMEOUT_S)
            ending = ending_of(target, process, log, transcript)
    except DeviceLost as lost:
        is_there = target.device.wait_until_back(target.options["reconnect"])
        ending = ending_after_loss(target, log, transcript, lost)
        with suppress(DeviceError):
            log.resume()
    return _with_log(target, log, transcript, ending, facts(transcript)), is_there


def _with_log(
    target: Target, log: Logcat, transcript: Transcript, ending: Ending, facts: RunFacts
) -> Execution:
    whole = ProcessLog((line for line in log if line.pid == transcript.pid), target.rules)

    def completed(ending: Ending, case: str, number: int) -> Ending:
        if ending.outcome in (Outcome.PASSED, Outcome.SKIPPED):
            return ending
        lines = lines_of_case((line for line in log if line.pid == transcript.pid), number)
        said = ProcessLog(lines, target.rules) if names else whole
        if ending.outcome is Outcome.FAILED_TO_START:
            ending = replace(ending, warnings=said.warnings)
        if crash := as_crash(ending):
            hooked, has_jit = target.build is not None, target.lab.has_jit if target.lab else None
            known = replace(facts, collector=whole.collector, has_jit=has_jit, case=case)
            diagnosis = target.rules.diagnose(crash, log=said.messages, hooked=hooked, run=known)
            ending = replace(ending, diagnosis=diagnosis)
        ending = replace(ending, log=text_about(log, [transcript.pid]))
        ending = unless_from_outside(ending, target, transcript, said.messages)
        if transcript.last("ready") or not ending.outcome.is_fault:
            return ending
        return replace(with_refusal(ending, said.messages), missing_names=missing_names(target))

    names = [event.text("name") for event in transcript.named("case")]
    ends = enumerate(zip(transcript.named("case-end"), names, strict=False))
    cases = tuple(completed(end.ending(), name, number) for number, (end, name) in ends)
    last = completed(ending, "".join(names[len(cases) :]), len(names) - 1)
    return Execution(transcript, last, whole.collector, whole.findings, log.lost, cases=cases)
