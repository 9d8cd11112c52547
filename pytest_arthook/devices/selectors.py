"""What `--device` can say about an attached device."""

import operator
import re
from collections.abc import Sequence

from pytest_arthook.core.errors import UsageError
from pytest_arthook.devices.discovery import Attached
from pytest_arthook.devices.info import DeviceInfo

_COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_FILTER = re.compile(rf"([a-z]+)({'|'.join(_COMPARISONS)})(.+)")


def select(selector: str, attached: Sequence[Attached]) -> list[Attached]:
    """Raises if nothing usable matches."""
    by_serial = [each for each in attached if selector in (each.serial, *each.other_serials)]
    if by_serial and by_serial[0].problem:
        raise UsageError(str(by_serial[0]))
    check(selector)
    chosen = by_serial or [each for each in attached if each.info and matches(selector, each.info)]
    if not chosen:
        listing = "".join(f"\n  {each}" for each in attached)
        raise UsageError(
            f"no device matches {selector!r}. "
            + (f"Attached:{listing}" if attached else "None is attached; --device=lab needs none.")
        )
    return chosen


def check(selector: str) -> None:
    """Raises on a filter that is mistyped, whether or not a device is there to try it on."""
    if re.search("[<>=]", selector):
        _filters(selector)


def matches(selector: str, info: DeviceInfo) -> bool:
    if re.search("[<>=]", selector):
        return all(_passes(info, *each) for each in _filters(selector))
    return _plain(selector) in {"all", *map(_plain, (info.model, info.codename, info.serial))} - {
        ""
    }


def _filters(selector: str) -> list[tuple[str, str, str]]:
    filters = []
    for part in "".join(selector.lower().split()).split(","):
        name, comparison, value = (
            found.groups() if (found := _FILTER.fullmatch(part)) else ("",) * 3
        )
        is_api = name == "api" and re.fullmatch("[0-9]{1,4}", value)
        if not is_api and not (name == "abi" and comparison in ("=", "==", "!=")):
            raise UsageError(
                f"{part!r} is no filter; write api>=33, abi=arm64-v8a, or both with ','"
            )
        filters.append((name, comparison, value))
    return filters


def _passes(info: DeviceInfo, name: str, comparison: str, value: str) -> bool:
    if name == "api":
        return bool(_COMPARISONS[comparison](info.api, int(value)))
    return (value in info.abis) != (comparison == "!=")


def _plain(text: str) -> str:
    return re.sub(r"[\s_-]+", "", text.casefold())
