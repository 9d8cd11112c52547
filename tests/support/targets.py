"""A started lab with a build, for code that runs the agent itself."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pytest_arthook.builds.spec import parse_builds
from pytest_arthook.rig.hooks import load_hooks
from pytest_arthook.rig.plan import make_plan
from pytest_arthook.rig.rig import Rig
from pytest_arthook.rig.settings import Settings
from pytest_arthook.stress.target import Target


@contextmanager
def target_on(lab: str, *build: str) -> Iterator[Target]:
    settings, hooks = Settings((lab,), tuple(parse_builds(build, Path.cwd()))), load_hooks()
    plan = make_plan(settings, hooks)
    with closing(Rig(settings, hooks, plan)) as rig:
        yield rig.target(plan.slots[0], next(iter(plan.builds), None))
