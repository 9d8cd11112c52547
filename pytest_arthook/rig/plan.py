"""The devices and builds of a run, checked against each other before anything starts."""

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_arthook.builds.apk import Apk
from pytest_arthook.builds.build import Build
from pytest_arthook.core.config import find_config
from pytest_arthook.core.errors import BuildError, ToolError, UsageError
from pytest_arthook.core.registry import Registry
from pytest_arthook.devices.discovery import discover
from pytest_arthook.devices.server import AdbServer
from pytest_arthook.lab.spec import LABS, lab_for
from pytest_arthook.rig.settings import Settings
from pytest_arthook.rig.slots import Slot, attached_slots, lab_slot, select_slots, with_unique_names


@dataclass(frozen=True)
class Plan:
    slots: Sequence[Slot]
    builds: Sequence[Build]
    apks: Sequence[Apk]
    # Why these devices, if none was asked for.
    note: str = ""

    def header(self) -> list[str]:
        lines = [f"arthook: {self.note}"] if self.note else []
        for slot in self.slots:
            info = slot.info
            about = (
                LABS[slot.lab].description
                if slot.lab
                else f"{info.model} ({slot.serial}), ART {info.art_version}"
            )
            lines.append(f"arthook device {slot.name}: {about}, API {info.api}")
        for build in self.builds:
            adapter = build.adapter.name if build.has_adapter else "no"
            about = f"{build.source}, {adapter} adapter, {build.digest}"
            lines.append(f"arthook build {build.id}: {about}")
        return lines + [f"arthook build {apk.id}: {apk.package}, {apk.digest}" for apk in self.apks]


def make_plan(settings: Settings, registry: Registry, slots: Sequence[Slot] = ()) -> Plan:
    """`slots` are given to xdist's workers, which must all see the same devices."""
    note = ""
    if not slots and (selectors := settings.options["devices"]):
        slots = select_slots(selectors, find_config(settings.project).aliases)
    elif not slots and settings.uses_attached:
        slots, note = _every_attached()
    phone_abis = {abi for slot in slots if not slot.info.is_lab for abi in slot.info.abis}
    builds = [Build(spec, registry, phone_abis) for spec in settings.builds if not spec.is_apk]
    apks = [Apk(spec) for spec in settings.builds if spec.is_apk]
    if not slots:
        slots = [lab_slot(lab_for([build.abis for build in builds]))]
        note = f"{note or 'no device was chosen'}, so this runs on {slots[0].name}"
    for build in builds:
        _require_a_fit(build, slots)
    if (apks or settings.options["mode"] != "shell") and (
        lab := next((s for s in slots if s.info.is_lab), None)
    ):
        raise UsageError(f"{lab.name} cannot install apps; they need a phone or an emulator")
    return Plan(slots, builds, apks, note)


def _every_attached() -> tuple[list[Slot], str]:
    try:
        attached = discover(AdbServer.from_environment())
    except ToolError as error:
        return [], f"no device was chosen, and adb cannot list any ({error})"
    unusable = [str(each) for each in attached if each.problem]
    if unusable and len(unusable) == len(attached):
        # A lab's pass would be taken for the phone's.
        raise UsageError("\n".join([*unusable, "Or, to run without it: --device=lab"]))
    if not attached:
        return [], "no device was chosen and none is attached"
    note = "no device was chosen, so this runs on all that are attached"
    return with_unique_names(attached_slots(attached)), "; left out ".join([note, *unusable])


def _require_a_fit(build: Build, slots: Sequence[Slot]) -> None:
    """A build that fits only some devices is an error in their tests alone."""
    misfits = []
    for slot in slots:
        try:
            build.loadable_libraries(slot.name, slot.info)
        except BuildError as error:
            misfits.append(error)
    if len(misfits) == len(slots):
        raise misfits[0]
