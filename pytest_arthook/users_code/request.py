"""What a user's code is to be put through."""

from collections.abc import Sequence
from dataclasses import dataclass

from pytest_arthook.builds.build import Build
from pytest_arthook.core.errors import UsageError
from pytest_arthook.core.options import DEFAULT_TIMEOUT_S
from pytest_arthook.results.rivals import Rival, rivals_named
from pytest_arthook.scenarios.replay import SiteKey

NONE = "none"
MAX_TIMEOUT_S = 86400
# They act on a victim of ours, which has to be hooked.
_NEED_AN_ADAPTER = (Rival.CALL, Rival.CALL_OTHER, Rival.UNHOOK, Rival.HOOK)


@dataclass(frozen=True)
class Request:
    # With none, it only runs plain.
    rivals: tuple[Rival, ...]
    skip: tuple[str, ...] = ()
    # It goes on after a fault, and passes over no site.
    exhaustive: bool = False
    # The one pause to make, as a replay line has it.
    site: SiteKey | None = None
    # For a plain run of one test or main.
    timeout_s: float = DEFAULT_TIMEOUT_S

    def __post_init__(self) -> None:
        if not 0 < self.timeout_s <= MAX_TIMEOUT_S:
            limit = f"up to {MAX_TIMEOUT_S} seconds"
            raise UsageError(f"the timeout must be {limit}, not {self.timeout_s:g}")
        if self.site is not None and not self.rivals:
            raise UsageError("--site needs a rival")

    @property
    def limit_words(self) -> list[str]:
        return [] if self.timeout_s == DEFAULT_TIMEOUT_S else ["--timeout", f"{self.timeout_s:g}"]

    @property
    def rival_words(self) -> list[str]:
        skips = (word for each in self.skip for word in ("--skip", each))
        return ["--rival", ",".join(each.value for each in self.rivals) or NONE, *skips]

    def fitted(self, build: Build) -> Build:
        """The build as it runs under the user's code, which starts the framework itself."""
        needy = [each.value for each in self.rivals if each in _NEED_AN_ADAPTER]
        if needy and not build.has_adapter:
            raise UsageError(
                f"the rival {needy[0]!r} acts on a hook of ours, and no adapter knows {build.id}. "
                "Add one (see docs/extending.md), or choose among gc, mid-gc, stack and suspend"
            )
        return (build if needy else build.without_adapter()).observed()


def rivals_asked(names: Sequence[str] | None, default: tuple[Rival, ...]) -> tuple[Rival, ...]:
    words = {word.strip().lower() for name in names or () for word in name.split(",")}
    if NONE in words and len(words) > 1:
        raise UsageError(f"the rival {NONE!r} cannot go with another")
    return () if NONE in words else rivals_named(words, tuple(Rival), also=[NONE]) or default
