"""Finds code of which each hook gets a copy of its own, such as SandHook's numbered stubs."""

import re
from collections.abc import Iterable

from pytest_arthook.builds.site import Site
from pytest_arthook.engine.ledger import Rounds, Trace

_Method = tuple[str, str, str]


def twin_families(traces: Iterable[Trace], java_sites: Iterable[Site]) -> list[tuple[Site, ...]]:
    """Each holds one site of every copy.

    Methods are copies if they differ only in their numbers, and one ran where the round before ran
    another. Other per-hook code is raced as any rare path is.
    """
    methods: dict[_Method, list[Site]] = {}
    for site in java_sites:
        methods.setdefault(_method(site), []).append(site)
    rounds: dict[object, list[set[_Method]]] = {}
    for trace in (each for each in traces if each.rounds is Rounds.USUAL):
        ran = set(map(_method, trace.sites)) & methods.keys()
        rounds.setdefault((trace.workload, trace.step), []).append(ran)
    shared: set[_Method] = set()
    changing: set[str] = set()
    for ran_in in rounds.values():
        shared |= (always := set.intersection(*ran_in))
        changing |= set.intersection(*({_shape(methods[x]) for x in y - always} for y in ran_in))
    copies: dict[str, list[list[Site]]] = {}
    for method, sites in methods.items() if changing else ():
        if method not in shared and (shape := _shape(sites)) in changing:
            copies.setdefault(shape, []).append(sites)
    return [family for each in copies.values() for family in zip(*each, strict=True)]


def _method(site: Site) -> _Method:
    return site.class_name, site.method, site.descriptor


def _shape(sites: list[Site]) -> str:
    return re.sub(r"\d+", "", repr([_method(sites[0]), *((x.kind, x.target) for x in sites)]))
