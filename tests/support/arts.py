"""Other ARTs, made from a lab's, and builds that want more names of ART than the samples do."""

import subprocess
from functools import cache

from pytest_arthook.lab.altered_art import Alteration, altered_files, libart_of
from pytest_arthook.lab.spec import LABS
from pytest_arthook.toolchain.symbol_tables import Table
from tests.support.frameworks import framework

DEBUGGABLE = "_ZN3art7Runtime17SetJavaDebuggableEb"
SHORTY = "_ZN3artL15GetMethodShortyEP7_JNIEnvP10_jmethodID"
JIT_PAUSE = "_ZN3art3jit16ScopedJitSuspendC1Ev"
SUSPEND_ALL = "_ZN3art16ScopedSuspendAllC1EPKcb"
_STARTING = "start_bridge(env);"


def libart(lab="lab"):
    return libart_of(LABS[lab])


@cache
def nm_lines(*options):
    ran = subprocess.run(
        ["nm", *options, libart()], capture_output=True, text=True, check=True, env={"LC_ALL": "C"}
    )
    return ran.stdout.splitlines()


def listed_art(path, without=(), added=(), options=()):
    """The text of nm for the lab's libart, less some names and with others."""
    lines = [each for each in nm_lines(*options) if each.split()[-1] not in without]
    lines += (f"{0x1000:016x} T {name}" for name in added)
    path.write_text("\n".join(lines) + "\n")
    return path


def stripped_art(path):
    path.write_bytes(altered_files(LABS["lab"], Alteration(Table.DEBUGDATA))[libart()])
    return path


def needing(condition, *overlays, sample="rooted", **edits):
    """A sample that refuses to start unless this condition in C holds."""
    check = f"int is_in_symtab(const char*); if (!({condition})) return JNI_ERR; {_STARTING}"
    methods = {_STARTING: check, **edits.pop("methods", {})}
    return framework(sample, *overlays, methods=methods, **edits)


def exported(name):
    return f'art_symbol("{name}")'


def reading_only_symtab():
    return needing(f'is_in_symtab("{SHORTY}") && {exported(DEBUGGABLE)}', "symtab_resolver")


def names_of(art):
    """The symbols of one ART in the JSON of `arthook symbols`, by name."""
    return {each["name"]: each for each in art["symbols"]}
