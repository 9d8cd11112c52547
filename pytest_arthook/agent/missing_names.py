"""Says which of the names that a build wants its device's libart lacks, when it does not start."""

from collections import Counter
from weakref import WeakKeyDictionary

from pytest_arthook.agent.target import Target
from pytest_arthook.builds.art_names import names_in
from pytest_arthook.core.errors import ArthookError
from pytest_arthook.devices.device import Device
from pytest_arthook.devices.libart import read_libart
from pytest_arthook.toolchain.mangling import function_of
from pytest_arthook.toolchain.symbol_tables import BadLibrary, SymbolTables, read_tables

_read = WeakKeyDictionary[Device, SymbolTables]()


def tables_of(device: Device) -> SymbolTables:
    if device not in _read:
        _read[device] = read_tables(read_libart(device))
    return _read[device]


def missing_names(target: Target) -> tuple[str, ...]:
    """Those with no other spelling there come first. A libart that cannot be read gives none."""
    if target.build is None or "64" not in target.abi:
        return ()
    try:
        tables = tables_of(target.device)
        names = names_in(target.build, target.abi, [tables])
    except (ArthookError, BadLibrary):
        return ()
    spellings = Counter(function_of(each) for each in names if tables.listings_of(each))
    missing = (each for each in names if not tables.listings_of(each))
    return tuple(sorted(missing, key=lambda each: spellings[function_of(each)]))
