"""Says how far a long sweep is, and what it finds as it goes."""

import threading

from pytest_arthook.core import clock, progress
from pytest_arthook.core.text import printable
from pytest_arthook.results.armings import Probed

EVERY_S = 15


class Progress:
    def __init__(self, total: int) -> None:
        self._total, self._done = total, 0
        self._began = self._shown = clock.now()
        self._faults: set[object] = set()
        self._lock = threading.Lock()

    def advance(self, probes: int) -> None:
        with self._lock:
            self._done += probes
            now, left = clock.now(), self._total - self._done
            if now - self._shown >= EVERY_S and self._done and left:
                self._shown, left_s = now, (now - self._began) / self._done * left
                estimate = f"{left_s:.0f} s" if left_s < 120 else f"{left_s / 60:.0f} min"
                progress.say(f"{self._done} of {self._total} probes, about {estimate} to go")

    def show_fault(self, probed: Probed) -> None:
        arming, signature = probed.arming, probed.ending.signature if probed.ending else ""
        if (kind := (arming.place[:3], signature)) not in self._faults:
            self._faults.add(kind)
            progress.say(
                printable(f"found a window for {arming.rival.noun}: {arming}: {signature}")
            )
