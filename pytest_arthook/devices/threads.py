"""Looks at a process's threads from outside, for when the process can say nothing itself."""

import re

from pytest_arthook.devices.device import Device

# As in proc(5): the id, the name, the state, and ten fields before the user and system times.
_STAT = re.compile(r"^(\d+) \((.*)\) (\S)(?: \S+){10} (\d+) (\d+) ", re.MULTILINE)
_WORKER = re.compile(r"arthook-(?!watchdo)")
# In an app the agent runs on "Instr: arthook.host.Runner". Of a name with a dot, ART keeps the end.
_INSTRUMENTATION = "ook.host.Runner"


def likeliest_stuck(device: Device, pid: int) -> int:
    return likeliest_stuck_in(device.shell(f"cat /proc/{pid}/task/*/stat", check=False).stdout, pid)


def likeliest_stuck_in(stats: str, pid: int) -> int:
    """The id of one that spins; else of the busiest caller of the build; else the agent's own."""
    ranked = [
        (
            state == "R",
            bool(_WORKER.match(name)),
            name == _INSTRUMENTATION,
            int(tid) == pid,
            int(user) + int(system),
            int(tid),
        )
        for tid, name, state, user, system in _STAT.findall(stats)
    ]
    return max(ranked)[-1] if ranked else pid
