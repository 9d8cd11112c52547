"""Linux's signals, whatever the host's are."""

# The signals that Android makes a dump for.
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
SIGABRT = 6
SIGKILL = 9

_SENT = {0: "SI_USER", 128: "SI_KERNEL", -1: "SI_QUEUE", -6: "SI_TKILL"}
_RAISED = {
    "SIGILL": ("ILL_ILLOPC", "ILL_ILLOPN", "ILL_ILLADR", "ILL_ILLTRP", "ILL_PRVOPC"),
    "SIGTRAP": ("TRAP_BRKPT", "TRAP_TRACE"),
    "SIGBUS": ("BUS_ADRALN", "BUS_ADRERR", "BUS_OBJERR"),
    "SIGFPE": ("FPE_INTDIV", "FPE_INTOVF"),
    "SIGSEGV": ("SEGV_MAPERR", "SEGV_ACCERR"),
    "SIGSYS": ("SYS_SECCOMP",),
}


def code_name(signal: str, code: int) -> str | None:
    """Up to Android 8, the `Fatal signal` line has only the number."""
    return {**_SENT, **dict(enumerate(_RAISED.get(signal, ()), start=1))}.get(code)
