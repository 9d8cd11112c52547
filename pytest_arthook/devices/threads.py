"""Looks at a process's threads from outside, for when the process can say nothing itself."""

import re

from pytest_arthook.devices.device import Device

# As in proc(5): the id, the name, the state, and ten fields before the user and system times.
_STAT = re.compile(r"^(\d+) \((.*)\) (\S)(?: \S+){10} (\d+) (\d+) ", re.MULTILINE)
_WORKER = re.compile(r"arthook-(?!watchdo)")


def likeliest_stuck(device: Device, pid: int) -> int:
    return likeliest_stuck_in(device.shell(f"cat /proc/{pid}/task/*/stat", check=False).stdout, pid)


def likeliest_stuck_in(stats: str, pid: int) -> int:
    """The id of one that spins; else of the busiest of those that call the build."""
    ranked = [
        (
            state == "R",
            int(tid) == pid or bool(_WORKER.match(name)),
            int(tid) != pid,
            int(user) + int(system),
            int(tid),
        )
        for tid, name, state, user, system in _STAT.findall(stats)
    ]
    return max(ranked)[-1] if ranked else pid
