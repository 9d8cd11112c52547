"""Our own sites, in the callback and the original, and the words for any site."""

from pytest_arthook.builds.site import GeneratedSite, Site


def _own_site(site_id: int, class_name: str, method: str) -> Site:
    return Site(site_id, class_name, method, "", None, None, "call", "", None, mark=method)


# The ids are those of Probe.java.
BEFORE_CALLBACK = _own_site(-1, "arthook.Callback", "before")
ORIGINAL = _own_site(-2, "arthook.Victim", "original")
AFTER_CALLBACK = _own_site(-3, "arthook.Callback", "after")

_OWN_PLACES = {
    BEFORE_CALLBACK: "the callback before the original",
    ORIGINAL: "the original method",
    AFTER_CALLBACK: "the callback after the original",
}
OWN_SITES = tuple(_OWN_PLACES)
_GC_CALLS = {"java.lang.Runtime.gc", "java.lang.System.gc"}


def is_ours(site: Site) -> bool:
    return site.id < 0


def calls_gc(site: Site) -> bool:
    return site.target in _GC_CALLS


def method_of(site: Site) -> str:
    if site.is_generated and not site.method:
        return "no known method"
    if site.is_native:
        return f"{site.method} in {site.library}" if site.method else site.class_name
    return f"{site.class_name.rpartition('.')[2]}.{site.method}"


def place(site: Site) -> str:
    """`Pine.callBackupMethod (Pine.java:412)`."""
    if is_ours(site):
        return _OWN_PLACES[site]
    if isinstance(site, GeneratedSite):
        code = "the compiled code of" if site.is_in_method else "a trampoline for"
        return f"{code} {method_of(site)} (instruction {site.number})"
    if site.is_native:
        source = f"{site.file.rpartition('/')[2]}:{site.line}, " if site.file and site.line else ""
        return f"{site.method} ({source}{site.name})" if site.method else site.name
    where = f"{site.file or 'unknown file'}:{site.line}" if site.line else f"site {site.id}"
    return f"{method_of(site)} ({where})"


def describe(site: Site) -> str:
    """The place, and what the build was about to do there."""
    if is_ours(site):
        return f"inside {place(site)}"
    if site.is_machine_code:
        return f"{place(site)}, before `{site.target}`"
    if site.kind == "critical":
        return f"{place(site)}, between a critical native call and one to {_short(site.target)}"
    if site.is_access:
        what = _short(site.target) or "a monitor"
        return f"{place(site)}, before it {site.kind}s {what}"
    if site.kind in ("entry", "return"):
        return f"{place(site)}, as it {'begins' if site.kind == 'entry' else 'returns'}"
    if site.kind == "loop":
        return f"{place(site)}, at a loop's back-edge"
    if site.kind == "call":
        return f"{place(site)}, before the call to {_short(site.target)}"
    return f"{place(site)}, before it allocates a {site.target}"


def _short(member: str) -> str:
    return ".".join(member.split(".")[-2:])
