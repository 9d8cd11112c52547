"""Turns selectors into the devices of a run. Nothing is started or leased here."""

import os
import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any

from pytest_arthook.devices import selectors
from pytest_arthook.devices.discovery import Attached, discover
from pytest_arthook.devices.info import DeviceInfo
from pytest_arthook.devices.server import AdbServer
from pytest_arthook.lab.running import lab_info
from pytest_arthook.lab.spec import LabSpec, is_lab_name, lab_named


@dataclass(frozen=True)
class Slot:
    """A device by name. It is a lab to be started, or else is attached under `serial`."""

    name: str
    info: DeviceInfo
    lab: str | None = None
    serial: str = ""

    @property
    def kind(self) -> tuple[object, ...]:
        """The same for devices that any test would find alike."""
        info = self.info
        return self.lab, info.fingerprint, info.model, info.abis, info.art_version

    def is_meant_by(self, selector: str, aliases: Mapping[str, str]) -> bool:
        selector = aliases.get(selector, selector).strip()
        if is_lab_name(selector):
            return lab_named(selector).name == self.lab
        return selector in (self.name, self.serial) or selectors.matches(selector, self.info)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Slot":
        return cls(**{**data, "info": DeviceInfo(**data["info"])})


def by_kind(slots: Sequence[Slot]) -> list[list[Slot]]:
    groups: dict[object, list[Slot]] = {}
    for slot in slots:
        groups.setdefault(slot.kind, []).append(slot)
    return list(groups.values())


def cores() -> int:
    """Those that this process may use. Only Linux, where labs run, can say."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1


def lab_slot(spec: LabSpec) -> Slot:
    return Slot(spec.name, lab_info(spec), lab=spec.name)


def select_slots(wanted: Sequence[str], aliases: Mapping[str, str]) -> list[Slot]:
    """adb is asked only if something other than a lab is wanted."""
    attached = cache(lambda: discover(AdbServer.from_environment()))
    slots: list[Slot] = []
    for selector in (aliases.get(each.strip(), each).strip().strip("'\"") for each in wanted):
        if is_lab_name(selector):
            slots.append(lab_slot(lab_named(selector)))
        else:
            selectors.check(selector)
            found = attached_slots(selectors.select(selector, attached()))
            slots += [slot for slot in found if slot not in slots]
    return with_unique_names(slots)


def attached_slots(attached: Sequence[Attached]) -> list[Slot]:
    return [
        Slot(
            _word(each.info.model.lower().replace(" ", "") or each.serial),
            each.info,
            serial=each.serial,
        )
        for each in attached
        if each.info
    ]


def with_unique_names(slots: Sequence[Slot]) -> list[Slot]:
    models, seen = Counter(slot.name for slot in slots), Counter[str]()
    named = []
    for slot in slots:
        name = (
            slot.name if slot.lab or models[slot.name] == 1 else f"{slot.name}-{_word(slot.serial)}"
        )
        seen[name] += 1
        named.append(replace(slot, name=name if seen[name] == 1 else f"{name}-{seen[name]}"))
    return named


def _word(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]+", "_", text)
