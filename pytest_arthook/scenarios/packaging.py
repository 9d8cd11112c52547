"""Checks the AAR itself: its ABIs, and that its libraries load where pages are 16 KB."""

from collections.abc import Iterator

from pytest_arthook.builds.build import Build
from pytest_arthook.core.errors import BuildError
from pytest_arthook.crashes.diagnosis import Diagnosis
from pytest_arthook.results.findings import Finding
from pytest_arthook.results.outcome import Ending, Outcome
from pytest_arthook.results.result import Result
from pytest_arthook.toolchain.elf import read_library

PACKAGING = "packaging"
LARGE_PAGE_BYTES = 16384

_MACHINES = {
    "arm64-v8a": "EM_AARCH64",
    "armeabi-v7a": "EM_ARM",
    "armeabi": "EM_ARM",
    "x86": "EM_386",
    "x86_64": "EM_X86_64",
    "riscv64": "EM_RISCV",
}
# Many phones no longer run 32-bit code at all.
_64_BIT_OF = {"armeabi-v7a": "arm64-v8a", "armeabi": "arm64-v8a", "x86": "x86_64"}
_NEEDS_SMALL_PAGES = "so it does not load where pages are 16 KB"
_RELINK = "Link it with -Wl,-z,max-page-size=16384"
_SMALL_PAGES = Diagnosis(
    "linked-for-small-pages",
    "the linker laid the library out for pages of 4 KB",
    _RELINK,
    "high",
    "the alignment in the library's program headers",
)


def check_packaging(build: Build) -> Result:
    result = Result(PACKAGING, evidence={"abis": ",".join(build.abis)})
    if not build.abis:
        result.skip_reason = "it has no native library"
    for place, problem in _problems(build):
        cause = _SMALL_PAGES if _NEEDS_SMALL_PAGES in problem else None
        ending = Ending(Outcome.BAD_PACKAGE, problem, diagnosis=cause)
        result.add(Finding(ending, place, "reading the AAR", provoked=False))
    return result


def _problems(build: Build) -> Iterator[tuple[str, str]]:
    names = {path.name for abi in build.abis for path in build.libraries(abi)}
    for abi in build.abis:
        if abi not in _MACHINES:
            yield abi, f"jni/{abi} is no ABI that Android knows"
            continue
        if _64_BIT_OF.get(abi, abi) not in build.abis:
            yield abi, f"it has {abi} but not {_64_BIT_OF[abi]}"
        for name in sorted(names):
            if problem := _problem_with(build, abi, name):
                yield f"{abi}/{name}", f"jni/{abi}/{name} {problem}"


def _problem_with(build: Build, abi: str, name: str) -> str | None:
    path = next((each for each in build.libraries(abi) if each.name == name), None)
    if path is None:
        return "is missing, though another ABI has it"
    try:
        library = read_library(path)
    except BuildError:
        return "is no ELF library"
    if library.machine != _MACHINES[abi]:
        return f"was built for {library.machine}"
    if abi in _64_BIT_OF.values() and library.alignment < LARGE_PAGE_BYTES:
        return f"is aligned to {library.alignment} bytes, {_NEEDS_SMALL_PAGES}. {_RELINK}"
    return None
