"""Writes cases in the form that Interpreter.java reads."""

import base64
import zlib
from collections.abc import Mapping, Sequence

from pytest_arthook.scenarios.generated.cases import Call, Case, Hook, Step, Unhook
from pytest_arthook.scenarios.generated.classes import Family

# adb takes a command of up to 64 KB, and the way into an app makes this a third longer.
MAX_LENGTH = 40_000


def orders_for(cases: Sequence[Case], numbers: Mapping[Family, int]) -> tuple[str, int]:
    """One argument for the agent, and how many of the cases fitted into it."""
    lines = [";".join([str(numbers[x.family]), *(_step(x, y) for y in x.steps)]) for x in cases]
    while True:
        packed = base64.urlsafe_b64encode(zlib.compress("\n".join(lines).encode())).decode()
        if len(packed) <= MAX_LENGTH:
            return packed, len(lines)
        del lines[len(lines) * 3 // 4 :]


def _step(case: Case, step: Step) -> str:
    if isinstance(step, Call):
        return f"call|{_call(case, step)}"
    if isinstance(step, Unhook):
        return f"unhook|{case.hook_names[step.hook]}"
    if not isinstance(step, Hook):
        return "collect"
    needs = (
        step.thrown if step.does.throws else ",".join(step.values(case.family.by_id[step.method]))
    )
    needs = _call(case, step.call) if step.call else needs
    return f"hook|{case.hook_names[step.id]}|{step.copy}|{step.method}|{step.does.name}|{needs}"


def _call(case: Case, call: Call) -> str:
    method = case.family.by_id[call.method]
    words = (
        *(str(call.copy), str(call.method), call.real_route.name),
        call.manner.name,
        *(call.receiver_value(method), ",".join(call.arguments(method)), call.thrown or ""),
    )
    return "|".join(words)
