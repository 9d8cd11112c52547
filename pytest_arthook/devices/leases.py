"""Keeps two processes on one host from using a device at once.

A lease is a lock of the operating system's, so it ends with its holder, however that dies.
"""

import getpass
import os
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import filelock

from pytest_arthook.core import progress
from pytest_arthook.core.cache import digest
from pytest_arthook.core.errors import DeviceError

POLL_S = 0.05
# Jobs may run as different users.
_FOR_EVERYONE = 0o666


def _folder() -> Path:
    # Not TMPDIR, which CI systems set for each job.
    shared = Path(tempfile.gettempdir() if os.name == "nt" else "/tmp")
    folder = Path(os.getenv("ARTHOOK_LEASES") or shared / "arthook-leases")
    with suppress(FileExistsError):
        folder.mkdir(parents=True)
        folder.chmod(0o777)
    return folder


class Lease:
    def __init__(self, identity: str, name: str) -> None:
        self.name = name
        path = _folder() / digest(identity)
        self._lock = filelock.FileLock(f"{path}.lock", mode=_FOR_EVERYONE, thread_local=False)
        self._holder = path.with_suffix(".holder")

    @property
    def is_held(self) -> bool:
        return self._lock.is_locked

    def try_to_take(self) -> bool:
        if self.is_held:
            return True
        try:
            self._lock.acquire(timeout=0)
        except filelock.Timeout:
            return False
        except OSError as error:
            raise DeviceError(
                self.name, f"cannot lease it: {error}. Set ARTHOOK_LEASES."
            ) from error
        with suppress(OSError, KeyError):
            self._holder.unlink(missing_ok=True)
            who = f"pid {os.getpid()} of {getpass.getuser()} in {Path.cwd()}"
            with self._holder.open("x", encoding="utf-8", errors="replace") as file:
                file.write(who)
        return True

    def holder(self) -> str:
        with suppress(OSError):
            return self._holder.read_text(encoding="utf-8", errors="replace") or "another process"
        return "another process"

    def release(self) -> None:
        self._lock.release(force=True)


def take_any(leases: Sequence[Lease], wait_s: float) -> Lease:
    """One that is held already, else the first to come free."""
    deadline, announced = time.monotonic() + wait_s, False
    preferred = sorted(leases, key=lambda lease: not lease.is_held)
    while not (taken := next((lease for lease in preferred if lease.try_to_take()), None)):
        name, holder = leases[0].name, leases[0].holder()
        if time.monotonic() >= deadline:
            raise DeviceError(name, f"still held by {holder} after {wait_s:g} s")
        if not announced:
            progress.say(f"waiting for {name}, which is held by {holder}")
            announced = True
        time.sleep(POLL_S)
    return taken
