"""What can go wrong around a run. Each takes the trial, at a random moment of its run."""

import os
import signal
from contextlib import suppress

from tests.support.host import OWN_KINDS, forget
from tests.support.processes import descendants, send, stop_for
from tests.support.project import wait_until

VM = "arthook.Agent"
# Past the stall limit of the jobs, and the grace that the host adds.
PAUSE_S = 9


def _processes(trial, *words):
    every = descendants(trial.run.process.pid).items()
    return [pid for pid, line in every if not words or any(word in line for word in words)]


def _awaited(trial, *words):
    """The next such processes, as none may be running at this moment."""
    wait_until(lambda: _processes(trial, *words) or trial.run.process.poll() is not None)
    found = _processes(trial, *words)
    trial.has_missed = not found
    return found


def _signal_the_run(number):
    return lambda trial: send(number, trial.run.process.pid)


def _signal(number, *words):
    return lambda trial: send(number, *_awaited(trial, *words))


def _damage(trial):
    files = [
        file
        for kind in OWN_KINDS
        for file in sorted((trial.cache / kind).glob("*/**/*"))
        if file.suffix in (".jar", ".so", ".tsv", ".dex", ".txt") and not file.is_symlink()
    ]
    with suppress(OSError, IndexError):
        file = trial.random.choice(files)
        at, how = trial.random.randrange(file.stat().st_size + 1), trial.random.randrange(3)
        if how == 0:
            os.truncate(file, at)
        elif how == 1:
            file.unlink()
        else:
            with file.open("r+b") as opened:
                opened.seek(at)
                opened.write(trial.random.randbytes(4096))


def _remove_a_program(trial):
    (trial.programs / trial.random.choice(["java", "javac", "bwrap"])).unlink()
    # So that it is needed.
    if trial.random.random() < 0.5:
        forget(trial.cache, "dex")
    else:
        send(signal.SIGKILL, *_processes(trial))


FAULTS = {
    "run killed": _signal_the_run(signal.SIGKILL),
    "run terminated": _signal_the_run(signal.SIGTERM),
    "terminal closed": _signal_the_run(signal.SIGHUP),
    "ctrl-c": _signal_the_run(signal.SIGINT),
    "vm killed": _signal(signal.SIGKILL, VM),
    "vm terminated": _signal(signal.SIGTERM, VM),
    "vm aborted": _signal(signal.SIGABRT, VM),
    "vm sent a segv": _signal(signal.SIGSEGV, VM),
    "adbd killed": _signal(signal.SIGKILL, "/usr/bin/adbd"),
    "adb server killed": _signal(signal.SIGKILL, "server nodaemon"),
    "logcat killed": _signal(signal.SIGKILL, "logcat"),
    "lab killed": _signal(signal.SIGKILL),
    "job paused": lambda trial: stop_for(PAUSE_S, trial.run.process.pid, *_processes(trial)),
    "host paused": lambda trial: stop_for(PAUSE_S, trial.run.process.pid),
    "lab paused": lambda trial: stop_for(PAUSE_S, *_awaited(trial)),
    "vm paused": lambda trial: stop_for(PAUSE_S, *_awaited(trial, VM)),
    "temporary folder full": lambda trial: trial.disk.fill(),
    "project disk full": lambda trial: trial.disk.fill(),
    "program removed": _remove_a_program,
    "cache damaged": _damage,
}
