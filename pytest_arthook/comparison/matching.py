"""Finds one build's window in another build, whose lines, offsets and packages may differ."""

from collections.abc import Sequence
from dataclasses import replace

from pytest_arthook.builds.site import Site
from pytest_arthook.results.pauses import Pause, PauseResult
from pytest_arthook.results.places import calls_gc
from pytest_arthook.results.windows import Window

_PLATFORM_PREFIXES = ("java.", "sun.", "dalvik.", "android.", "libcore.")
_REFLECTIVE_CALL = "java.lang.reflect.Method.invoke"


def counterparts(
    window: Window, sites: Sequence[Site], other_path: Sequence[PauseResult]
) -> list[PauseResult]:
    """The other build's probes at the window's last site, where the stale value is used.

    Earlier sites may come and go with any edit. If this one is gone, the work moved elsewhere.
    Offsets differ between builds, so a site of machine code stands for all of its kind that are
    entered from the same Java site.
    `sites` are all those of the window's build.
    """
    last = window.pauses[-1]
    if window.self_provoked:
        last = replace(last, site=_use_after(last.site, sites))
    return [
        each
        for each in other_path
        if each.pause.line.section == last.line.section and _identity(each.pause) == _identity(last)
    ]


def overlap(window: Window, other: Window) -> bool:
    return window.lead.line.section == other.lead.line.section and not set(
        map(_identity, window.pauses)
    ).isdisjoint(map(_identity, other.pauses))


def _identity(pause: Pause) -> tuple[str, ...]:
    if not pause.site.is_machine_code:
        return _of_java(pause.site)
    return (pause.site.kind, *(_of_java(pause.entered_from) if pause.entered_from else ()))


def _of_java(site: Site) -> tuple[str, str, str]:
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
