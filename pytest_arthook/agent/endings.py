"""Says how an agent process ended, from what it reported, its exit status and the log."""

from contextlib import suppress
from dataclasses import replace

from pytest_arthook.agent.events import Transcript
from pytest_arthook.agent.launch import AgentProcess
from pytest_arthook.agent.target import Target
from pytest_arthook.core.errors import DeviceError, DeviceLost
from pytest_arthook.crashes.signals import FATAL_SIGNALS, SIGABRT
from pytest_arthook.devices.evidence import FATAL_TAG, CrashEvidence, collect_crash, crash_in_buffer
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.devices.own_lines import text_about
from pytest_arthook.devices.threads import likeliest_stuck
from pytest_arthook.results.outcome import Ending, Outcome

DUMP_TIMEOUT_S = 15
STATUS_OF_SIGNAL_0 = 128
SENT_FOR_ITS_STACK = (
    "this is no crash: the thread that seemed stuck was sent SIGABRT, for its stack"
)
# How the referee of pause.c begins the message that it aborts with.
_DEADLOCK = "arthook: deadlock: "


def ending_of(target: Target, process: AgentProcess, log: Logcat, transcript: Transcript) -> Ending:
    def with_dump(ending: Ending) -> Ending:
        return _with_evidence(
            target, ending, collect_crash(target.device, log, process.pid, DUMP_TIMEOUT_S)
        )

    # One thread can end the process in good order while another is dying of a signal.
    is_dying = log.find("Fatal signal", tag=FATAL_TAG, pid=process.pid) is not None
    if not transcript.last("start") and not transcript.timed_out:
        # None of the build's code has run yet.
        last_words = (each.text("stack") or each.text("detail") for each in transcript.named("end"))
        parts = [text_about(log, [process.pid]), *transcript.output, process.stderr, *last_words]
        said = "\n".join(parts).strip()[-2000:]
        problem = f"the agent did not start (status {transcript.status}):\n{said}"
        raise DeviceError(target.device.name, problem)
    if hung := _hang_that_aborts(transcript):
        return with_dump(hung)
    if is_dying or _signal_of(transcript):
        return with_dump(_crashed(transcript))
    if last := transcript.last("end"):
        return last.ending()
    if transcript.timed_out:
        return Ending(Outcome.INCONCLUSIVE, "the time ran out while it was still at work")
    if transcript.frozen:
        detail = "the whole VM stopped answering"
        if not process.signal(SIGABRT, likeliest_stuck(target.device, process.pid)):
            return Ending(Outcome.HUNG, detail)
        return with_dump(Ending(Outcome.HUNG, detail))
    return Ending(
        Outcome.INCONCLUSIVE, f"the process left with status {transcript.status} before the end"
    )


def ending_after_loss(
    target: Target, log: Logcat, transcript: Transcript, lost: DeviceLost
) -> Ending:
    """A fault from before the loss stands, so that no retry can erase it."""
    if hung := _hang_that_aborts(transcript):
        return hung
    if (pid := transcript.pid) is not None and transcript.last("start") and not transcript.frozen:
        evidence = collect_crash(target.device, log, pid, timeout_s=0)
        with suppress(DeviceError):
            buffered = crash_in_buffer(target.device, pid, log)
            evidence = (
                buffered if buffered and (not evidence or buffered.crash.frames) else evidence
            )
        if evidence or _signal_of(transcript):
            return _with_evidence(target, _crashed(transcript), evidence)
    if (last := transcript.last("end")) and (reported := last.ending()).outcome.is_fault:
        return reported
    if transcript.frozen and transcript.last("stalled"):
        return Ending(Outcome.HUNG, "it had stopped making progress when the device was lost")
    return Ending(Outcome.DEVICE_LOST, str(lost))


def _hang_that_aborts(transcript: Transcript) -> Ending | None:
    last = transcript.last("end")
    return last.ending() if last and last.fields.get("aborts") else None


def _signal_of(transcript: Transcript) -> str | None:
    return FATAL_SIGNALS.get((transcript.status or 0) - STATUS_OF_SIGNAL_0)


def _crashed(transcript: Transcript) -> Ending:
    return Ending(Outcome.CRASHED, f"{_signal_of(transcript) or 'a fatal signal'}, with no dump")


def _with_evidence(target: Target, ending: Ending, evidence: CrashEvidence | None) -> Ending:
    if evidence is None:
        return ending
    crash = target.symbols.resolve(evidence.crash)
    if ending.outcome is Outcome.HUNG and crash.signal == "SIGABRT" and not crash.abort_message:
        crash = replace(crash, notes=(*crash.notes, SENT_FOR_ITS_STACK))
    ending = replace(ending, crash=crash, tombstone=evidence.tombstone)
    if (said := crash.abort_message or "").startswith(_DEADLOCK):
        return replace(ending, outcome=Outcome.HUNG, detail=said.removeprefix(_DEADLOCK))
    if ending.outcome is Outcome.HUNG and crash.abort_message:
        ending = replace(ending, detail=f"ART hung as it aborted: {crash.abort_message}")
    ending = replace(ending, thread=crash.thread or "")
    return replace(ending, detail=ending.signature) if ending.outcome is Outcome.CRASHED else ending
