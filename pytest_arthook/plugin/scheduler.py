"""xdist's scheduler by group, less its running again of the test that a worker died in."""

from typing import Any

from xdist.scheduler import LoadGroupScheduling


class DeviceScheduling(LoadGroupScheduling):  # type: ignore[misc]
    def remove_node(self, node: Any) -> str | None:
        """That test is reported as failed; a second go could hide that or kill the next worker.

        xdist has no public way to say so, hence `assigned_work`, and the bound on its version.
        """
        for unit in self.assigned_work[node].values():
            for test, is_done in unit.items():
                if not is_done:
                    unit[test] = True
                    super().remove_node(node)
                    return str(test)
        super().remove_node(node)
        return None
