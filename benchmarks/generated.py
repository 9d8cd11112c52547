"""What the scenario `generated` adds to a whole check."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Figure, arthook, medians, ratio
from pytest_arthook.core.registry import Registry
from pytest_arthook.scenarios.catalogue import scenario_names
from pytest_arthook.scenarios.generated.scenario import GENERATED


def generated_cases(scratch: Path) -> Iterator[Figure]:
    whole = partial(arthook, "check", "sample:rooted", "--device=lab")
    others = (f"--scenario={each}" for each in scenario_names(Registry()) if each != GENERATED)
    whole()
    whole_s, others_s = medians(whole, partial(whole, *others))
    yield ratio("`check sample:rooted` / the same without `generated`", whole_s, others_s, 1.2)
