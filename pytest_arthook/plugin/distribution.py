"""What changes under xdist: the controller picks and leases the devices, and workers take turns."""

import re
from collections.abc import Callable
from typing import Any

import pytest

from pytest_arthook.core.errors import ArthookError
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.slots import Slot

_SLOTS = "arthook_slots"
IS_REMOTE = "arthook_is_remote"


def _is_local(specification: str) -> bool:
    """As in `--tx 2*popen//python=...`, in any order. With `via`, it is on another host."""
    keys = {each.partition("=")[0] for each in re.sub(r"^\d+\*", "", specification).split("//")}
    return "popen" in keys and "via" not in keys


class Distribution:
    def __init__(self, config: pytest.Config, rig: Callable[[], Rig]) -> None:
        self._config = config
        self._rig = rig
        self._is_controller = False

    @property
    def given_slots(self) -> list[Slot]:
        given = getattr(self._config, "workerinput", {}).get(_SLOTS, [])
        return [Slot.from_json(each) for each in given]

    def prepare(self) -> None:
        """Labs are assembled here, where their progress and their errors reach the terminal."""
        option, rig = self._config.option, self._rig()
        if self.given_slots:
            # A worker reads the command line anew, so it has not seen the change below.
            option.loadgroup = True
        if hasattr(self._config, "workerinput") or option.collectonly:
            return
        self._is_controller = getattr(option, "dist", "no") != "no" and bool(option.tx)
        if self._is_controller and option.dist == "load":
            option.dist = "loadgroup"
        # A worker on another host assembles its own.
        if not self._is_controller or any(map(_is_local, option.tx)):
            rig.assemble_labs()

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        if self._is_controller:
            try:
                self._rig().lease_all()
            except ArthookError as error:
                raise pytest.UsageError(str(error)) from None

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self, log: Any) -> Any:
        from pytest_arthook.plugin.scheduler import DeviceScheduling

        return (
            DeviceScheduling(self._config, log) if self._config.option.dist == "loadgroup" else None
        )

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[IS_REMOTE] = not _is_local(str(node.gateway.spec))
        if self._is_controller:
            node.workerinput[_SLOTS] = [slot.to_json() for slot in self._rig().plan.slots]
