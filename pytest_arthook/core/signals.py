"""Makes a cancelled CI job, or a closed terminal, clean up and report as Ctrl-C does."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def ended_like_ctrl_c() -> Iterator[None]:
    """A signal that is ignored, as under nohup, or that has a handler is left alone."""
    is_main = threading.current_thread() is threading.main_thread()
    wanted = (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP"))
    taken = [each for each in wanted if each and is_main and not signal.getsignal(each)]
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
