"""Leases and starts a run's devices as they are needed, and ends all that it started."""

import threading
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from pytest_arthook.agent.in_app import AppLauncher
from pytest_arthook.agent.launch import under_app_process
from pytest_arthook.agent.target import Made, Spread, Target, Task, in_turn
from pytest_arthook.builds.build import Build
from pytest_arthook.core.errors import DeviceLost
from pytest_arthook.core.options import paths_of
from pytest_arthook.core.pruning import prune_daily
from pytest_arthook.core.registry import Registry
from pytest_arthook.crashes.diagnosis import DiagnosisRules
from pytest_arthook.crashes.symbols import Symbols
from pytest_arthook.devices.device import Device
from pytest_arthook.devices.discovery import identity
from pytest_arthook.devices.leases import Lease, take_any
from pytest_arthook.devices.log_stream import LogStream
from pytest_arthook.devices.logcat import Logcat
from pytest_arthook.devices.server import AdbServer
from pytest_arthook.lab.image import image
from pytest_arthook.lab.linking import check_imports
from pytest_arthook.lab.spec import LABS
from pytest_arthook.rig.labs import LabDevice
from pytest_arthook.rig.plan import Plan
from pytest_arthook.rig.settings import Settings
from pytest_arthook.rig.slots import Slot
from pytest_arthook.rig.worker_pool import WorkerPool


class Rig:
    def __init__(
        self, settings: Settings, registry: Registry, plan: Plan, worker: str = ""
    ) -> None:
        """Workers take turns under leases of their own, as their controller holds the devices."""
        lease_suffix = "/turn" if worker else ""
        prune_daily()
        self.settings = settings
        self._options = options = settings.options
        self.registry = registry
        self.plan = plan
        self.cancelled = threading.Event()
        # By the name of each of their slots.
        self.pools: dict[str, WorkerPool[Slot]] = {}
        self.rules = DiagnosisRules.load(registry.signature_files())
        # A build's own libraries may be unstripped, as the samples' are.
        own = [build.folder for build in plan.builds if build.is_sample]
        self.symbols = Symbols([*paths_of(options["symbols"]), *own])
        self._leases = {
            slot.name: Lease(identity(slot.serial, slot.info) + lease_suffix, slot.name)
            for slot in sorted(plan.slots, key=lambda slot: identity(slot.serial, slot.info))
            if not slot.lab
        }
        self._streams: dict[str, LogStream] = {}
        self._started = ExitStack()
        self._in_app = AppLauncher(debuggable=options["mode"] == "debuggable-app", owner=worker)

    def close(self) -> None:
        self._in_app.close()
        self._started.close()
        self.release()

    def lease_all(self) -> None:
        """Always in one order, so that two runs cannot each wait for the other."""
        if not all(lease.is_held for lease in self._leases.values()):
            self.release()
        for lease in self._leases.values():
            take_any([lease], self._options["lease_wait"])

    def assemble_labs(self) -> None:
        for slot in self.plan.slots:
            if slot.lab:
                image(LABS[slot.lab])

    def lease_one_of(self, slots: Sequence[Slot]) -> Slot:
        self.release(keep=slots)
        if slots[0].lab:
            return slots[0]
        taken = take_any([self._leases[slot.name] for slot in slots], self._options["lease_wait"])
        chosen = next(slot for slot in slots if slot.name == taken.name)
        self.release(keep=[chosen])
        return chosen

    def release(self, keep: Sequence[Slot] = ()) -> None:
        for name in self._leases.keys() - {slot.name for slot in keep}:
            self._leases[name].release()

    def device(self, slot: Slot) -> Device:
        return self._stream(slot).device

    def log(self, slot: Slot) -> Logcat:
        """From now on."""
        stream = self._stream(slot)
        try:
            stream.sync()
        except DeviceLost:
            if not stream.device.wait_until_back(self._options["reconnect"]):
                raise
            stream.sync()
        return Logcat(stream)

    def target(self, slot: Slot, build: Build | None, log: Logcat | None = None) -> Target:
        if build is not None:
            libraries = build.loadable_libraries(slot.name, slot.info)
            if slot.lab:
                check_imports(libraries, image(LABS[slot.lab]), slot.lab)
        return Target(
            device=self.device(slot),
            build=build,
            log=log or self.log(slot),
            registry=self.registry,
            rules=self.rules,
            symbols=self.symbols,
            launcher=under_app_process if self._options["mode"] == "shell" else self._in_app,
            options=self._options,
            stall_s=self._options["stall"],
            lab=LABS[slot.lab] if slot.lab else None,
            cancelled=self.cancelled,
            replay_arguments=(
                *([build.source] if build else []),
                "--device",
                slot.lab or slot.serial,
            ),
            spread=self._spread_from(slot),
        )

    def _spread_from(self, home: Slot) -> Spread:
        def do(task: Task[Made], slot: Slot) -> Made:
            target, work = task
            if slot != home:
                there = self.device(slot), self.log(slot), self._spread_from(slot)
                target = replace(target, device=there[0], log=there[1], spread=there[2])
            return work(target)

        def spread(tasks: Sequence[Task[Made]]) -> Iterable[Made]:
            pool = self.pools.get(home.name)
            if pool is None or len(pool.workers) == 1 or len(tasks) == 1:
                return in_turn(tasks)
            return pool.share(home, [partial(do, each) for each in tasks])

        return spread

    def _stream(self, slot: Slot) -> LogStream:
        if slot.name not in self._streams:
            device = (
                self._started.enter_context(closing(LabDevice(LABS[slot.lab], slot.name)))
                if slot.lab
                else Device(AdbServer.from_environment(), slot.serial, slot.name, slot.info)
            )
            self._streams[slot.name] = self._started.enter_context(closing(LogStream(device)))
        return self._streams[slot.name]
