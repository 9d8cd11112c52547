"""Finds, stops and continues the processes that a test started."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

from tests.support.project import wait_until


def descendants(pid):
    found = {}
    for task in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, task.read_text().split()):
                found[child] = Path(f"/proc/{child}/cmdline").read_text().replace("\0", " ")
                found |= descendants(child)
    return found


def process_of(run, *words, other_than=()):
    def find():
        every = descendants(run.process.pid).items()
        matches = (pid for pid, line in every if all(word in line for word in words))
        return next((pid for pid in matches if pid not in other_than), None)

    return wait_until(find)


def hammering(run, other_than=()):
    def has_hammer():
        with suppress(OSError):
            return any("hammer" in name.read_text() for name in threads.glob("*/comm"))

    pid = process_of(run, "bin/app_process -X", "HammerPhase", other_than=other_than)
    threads = Path(f"/proc/{pid}/task")
    wait_until(has_hammer)
    return pid


def send(number, *pids):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def stop_for(seconds, *pids):
    send(signal.SIGSTOP, *pids)
    time.sleep(seconds)
    send(signal.SIGCONT, *pids)
