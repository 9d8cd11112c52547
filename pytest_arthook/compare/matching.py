"""Finds one build's window in another build, whose lines, ids and packages may all differ."""

from collections.abc import Sequence

from pytest_arthook.builds.site import Site
from pytest_arthook.results.armings import Probed
from pytest_arthook.results.places import calls_gc
from pytest_arthook.results.windows import Window

_PLATFORM_PREFIXES = ("java.", "sun.", "dalvik.", "android.", "libcore.")
_REFLECTIVE_CALL = "java.lang.reflect.Method.invoke"


def counterparts(
    window: Window, sites: Sequence[Site], other_path: Sequence[Probed]
) -> list[Probed]:
    """The other build's probes at the window's last site, where the stale value is used.

    `sites` are all those of the window's build. Earlier sites may come and go with any edit.
    If this one is gone, the work moved elsewhere.
    """
    last = _use_after(window.sites[0], sites) if window.self_provoked else window.sites[-1]
    return [
        probed
        for probed in other_path
        if (probed.arming.victim, probed.arming.step.stage) == (window.victim, window.stage)
        and _identity(probed.arming.site) == _identity(last)
    ]


def overlap(window: Window, other: Window) -> bool:
    return (window.victim, window.stage) == (other.victim, other.stage) and not set(
        map(_identity, window.sites)
    ).isdisjoint(map(_identity, other.sites))


def _identity(site: Site) -> tuple[str, str, str]:
    """Forks rename their own classes, so only the platform's are told apart by class."""
    if site.target.startswith(_PLATFORM_PREFIXES):
        return site.method, site.kind, site.target
    return site.method, site.kind, site.target.rpartition(".")[2]


def _use_after(gc_call: Site, sites: Sequence[Site]) -> Site:
    """A build that dies after its own gc() cannot be traced, so its code is read instead."""
    method = (gc_call.class_name, gc_call.method, gc_call.descriptor)
    later = [
        site
        for site in sites
        if (site.class_name, site.method, site.descriptor) == method
        and site.id > gc_call.id
        and site.kind == "call"
        and not calls_gc(site)
    ]
    reflective = [site for site in later if site.target == _REFLECTIVE_CALL]
    return next(iter(reflective + later), gc_call)
