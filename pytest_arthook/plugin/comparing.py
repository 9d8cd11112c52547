"""The `compare` fixture: the command's verdict as a test's result."""

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_arthook.api.pairs import compare_scenario, scope_of
from pytest_arthook.builds.build import Build
from pytest_arthook.comparison.pair import DEFAULT_RUNS, CompareRequest
from pytest_arthook.core.errors import UsageError
from pytest_arthook.plugin.trial import Trial
from pytest_arthook.results.judge import Expectation
from pytest_arthook.results.result import MOVING_GC, Result
from pytest_arthook.results.verdicts import Comparison
from pytest_arthook.scenarios.catalogue import scenario_names
from pytest_arthook.scenarios.hammer import Load


@dataclass(frozen=True)
class Compare:
    _trial: Trial

    def __call__(
        self,
        repro: str,
        fixed: str,
        scenario: str = MOVING_GC,
        *,
        window: str | None = None,
        victims: Sequence[str] | None = None,
        rivals: Sequence[str] | None = None,
        stages: Sequence[str] | None = None,
        skip: Sequence[str] | None = None,
        runs: int = DEFAULT_RUNS,
    ) -> Comparison:
        """Fails the test unless the verdict is `fixed`. The builds are named as in `--build`."""
        trial, rig = self._trial, self._trial.rig
        pair = self._build(repro), self._build(fixed)
        if scenario_names(rig.registry, [scenario]) != [scenario]:
            raise UsageError("compare takes one scenario; parametrize the test for more")
        scope = scope_of(rig, victims, rivals, stages, skip, exhaustive=False)
        asked = CompareRequest(scope, Load(victim=scope.workloads[0].name), window, runs)

        def work() -> Result:
            before, after = compare_scenario(rig, pair, asked, scenario, trial.slot)
            trial.build = pair[0]
            after.files += trial.keep(before, Expectation(is_repro=True)).attachments
            trial.build = pair[1]
            return after

        trial.build = pair[1]
        return trial.require_pass(scenario, work).comparison or Comparison(())

    def _build(self, name: str) -> Build:
        builds = {each.id: each for each in self._trial.rig.plan.builds}
        if name not in builds:
            raise UsageError(
                f"there is no build {name!r}; there are: {', '.join(builds) or 'none'}"
            )
        builds[name].require_adapter()
        return builds[name]
