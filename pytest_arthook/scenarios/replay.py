"""Makes the one pause that a replay line names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from pytest_arthook.agent.target import Target
from pytest_arthook.builds.site import GENERATED, Site
from pytest_arthook.core.errors import UsageError
from pytest_arthook.engine.catalog import SiteCatalog
from pytest_arthook.engine.exploration import Exploration
from pytest_arthook.engine.ledger import Exemption, Ledger, Trace
from pytest_arthook.engine.scope import SweepScope
from pytest_arthook.engine.twins import twin_families
from pytest_arthook.results.pauses import Line, Pause
from pytest_arthook.results.result import Result
from pytest_arthook.results.rivals import Action
from pytest_arthook.results.workloads import Step
from pytest_arthook.scenarios.sweep import explore

_KEY = re.compile(r"([a-z0-9-]+):(.+):([1-9][0-9]{0,8})(?:@(\w+))?")
_UNMARKED = (
    "nothing failed, but a site with no @MARK may be another place in this build than in the one "
    "that it was copied from. Take a newer replay line, or sweep the build"
)


@dataclass(frozen=True)
class SiteKey:
    """What follows `--site`."""

    text: str
    step: str
    site: str
    hit: int
    mark: str | None

    @property
    def is_generated(self) -> bool:
        return self.mark == GENERATED


def site_asked(text: str | None) -> SiteKey | None:
    if text is None:
        return None
    if not (found := _KEY.fullmatch(text.strip())):
        raise _no_such_site(text)
    return SiteKey(text, found[1], found[2], int(found[3]), found[4])


def replay_site(target: Target, scope: SweepScope, key: SiteKey) -> Result:
    step = _step_of(scope, key)
    scope = replace(scope, workloads=scope.workloads[:1], stages=(step.stage,), stop_at_fault=True)
    catalog = SiteCatalog(target, scope)
    if not key.is_generated and _site_of(catalog, key).is_access and scope.only_collects:
        raise _no_such_site(key.text)
    result, _ = explore(catalog, partial(pauses_for_key, catalog, key=key))
    result.scope.is_narrowed = True
    if not (key.mark or result.findings):
        result.doubt(_UNMARKED)
    return result


def pauses_for_key(
    catalog: SiteCatalog, exploration: Exploration, wanted: list[Pause], key: SiteKey
) -> list[Pause]:
    scope, ledger = catalog.scope, exploration.ledger
    step = _step_of(scope, key)
    site = _generated_site(ledger, step, key) if key.is_generated else _site_of(catalog, key)
    left_out = {(each.step, each.action) for each in ledger.of(Exemption)}
    left_out |= {(step, action) for action in Action if not action.can_meet(site)}
    pairs = (pair for pair in scope.pairs if pair[0] == step and pair not in left_out)
    lines = [Line(scope.workloads[0], *pair) for pair in pairs]
    # The key does not say whether it was a process's first hook.
    lines += (x.line for x in wanted if x.line.is_first_round and _is_at(x, site, step.name))
    families = twin_families(ledger.of(Trace), catalog.java_sites)
    twins = tuple(twin for each in families if site in each for twin in each if twin != site)
    # Nor on which thread it was.
    threads = {x.is_elsewhere for x in wanted if _is_at(x, site, step.name) and x.hit == key.hit}
    return [
        Pause(line, site, key.hit, twins=twins, is_elsewhere=is_elsewhere)
        for line in dict.fromkeys(lines)
        for is_elsewhere in sorted(threads or [False])
    ]


def _find_site(sites: Iterable[Site], key: SiteKey) -> Site:
    """A Java site's id changes with any edit above it, so there the mark alone counts."""
    found = [
        site
        for site in sites
        if site.name == key.site or (key.mark and not site.is_machine_code)
        if key.mark in (site.mark, None)
    ]
    if len(found) == 1:
        return found[0]
    if key.mark:
        raise UsageError(
            f"this build does not have the place that {key.text!r} stands for, as its code there "
            "has changed. That does not show that the fault is gone: use `arthook compare` for that"
        )
    raise _no_such_site(key.text)


def _step_of(scope: SweepScope, key: SiteKey) -> Step:
    for step, _ in scope.pairs:
        if step.name == key.step:
            return step
    raise _no_such_site(key.text)


def _site_of(catalog: SiteCatalog, key: SiteKey) -> Site:
    site = _find_site(catalog.by_id.values(), key)
    return catalog.named([site.id]).get(site.id, site)


def _generated_site(ledger: Ledger, step: Step, key: SiteKey) -> Site:
    traces = (each for each in ledger.of(Trace) if each.step == step)
    return _find_site({site for each in traces for site in each.sites if site.is_generated}, key)


def _is_at(pause: Pause, site: Site, step: str) -> bool:
    return pause.site == site and pause.line.step.name == step


def _no_such_site(key: str) -> UsageError:
    return UsageError(f"{key!r} is no site of this build; copy it from a finding's replay line")
