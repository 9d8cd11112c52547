"""The agent's own probe sites, and the words for any site."""

from collections.abc import Mapping
from typing import Any

from pytest_arthook.builds.build import Build
from pytest_arthook.builds.sites import Site


def _agent_site(site_id: int, class_name: str, method: str) -> Site:
    return Site(site_id, class_name, method, "", None, None, "call", "", None)


# The ids are those of Probe.java.
BEFORE_CALLBACK = _agent_site(-1, "arthook.Callback", "before")
ORIGINAL = _agent_site(-2, "arthook.Victim", "original")
AFTER_CALLBACK = _agent_site(-3, "arthook.Callback", "after")

_AGENT_PLACES = {
    BEFORE_CALLBACK: "the callback before the original",
    ORIGINAL: "the original method",
    AFTER_CALLBACK: "the callback after the original",
}
_GC_CALLS = {"java.lang.Runtime.gc", "java.lang.System.gc"}


def sites_by_id(build: Build | None) -> Mapping[int, Site]:
    return {site.id: site for site in (*_AGENT_PLACES, *(build.sites if build else ()))}


def is_agents(site: Site) -> bool:
    return site.id < 0


def calls_gc(site: Site) -> bool:
    return site.target in _GC_CALLS


def method_of(site: Site) -> str:
    return f"{site.class_name.rpartition('.')[2]}.{site.method}"


def place(site: Site) -> str:
    """`Pine.callBackupMethod (Pine.java:412)`."""
    if is_agents(site):
        return _AGENT_PLACES[site]
    where = f"{site.file or 'unknown file'}:{site.line}" if site.line else f"site {site.id}"
    return f"{method_of(site)} ({where})"


def describe(site: Site) -> str:
    """The place, and what the build was about to do there."""
    if is_agents(site):
        return f"inside {place(site)}"
    if site.kind == "loop":
        return f"{place(site)}, at a loop's back-edge"
    if site.kind == "call":
        return f"{place(site)}, before the call to {'.'.join(site.target.split('.')[-2:])}"
    return f"{place(site)}, before it allocates a {site.target}"


def site_json(site: Site) -> dict[str, Any]:
    return {
        "id": site.id,
        "class": site.class_name,
        "method": site.method,
        "file": site.file,
        "line": site.line,
        "kind": site.kind,
        "target": site.target or None,
        "variable": site.variable,
        "description": describe(site),
    }
