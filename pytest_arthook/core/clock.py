"""The time that this process has been running, which is what deadlines are measured in.

A job that was stopped, as by `docker pause` or Ctrl-Z, would else find every wait run out.
"""

import threading
import time
from functools import cache

TICK_S = 0.25
# With no tick for this long, the process was not running.
GAP_S = 2.0


class _Clock:
    def __init__(self) -> None:
        self.stopped_s = 0.0
        self._last = time.monotonic()
        self._lock = threading.Lock()
        threading.Thread(target=self._tick, name="arthook-clock", daemon=True).start()

    def now(self) -> float:
        with self._lock:
            before, self._last = self._last, time.monotonic()
            if self._last - before > GAP_S:
                self.stopped_s += self._last - before
            return self._last - self.stopped_s

    def _tick(self) -> None:
        while True:
            time.sleep(TICK_S)
            self.now()


_clock = cache(_Clock)


def now() -> float:
    return _clock().now()


def stopped_s() -> float:
    """How long this process has been stopped, in all."""
    now()
    return _clock().stopped_s
