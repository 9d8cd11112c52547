"""Code with no unwind data has sites, unless it is as short as a trampoline's template."""

import pytest

from pytest_arthook.core.errors import BuildError
from pytest_arthook.toolchain.instructions import instructions_in
from pytest_arthook.toolchain.native import compile_library

LOADS = {"x86_64": "movq 8(%rdi), %rax\n", "arm64-v8a": "ldr x0, [x0, 8]\n"}


def library_of(abi, folder, with_unwind_data, without):
    source, library, load = folder / "code.s", folder / "libcode.so", LOADS[abi]
    described = f".cfi_startproc\n{load * with_unwind_data}.cfi_endproc\n"
    source.write_text(f".text\n{described * bool(with_unwind_data)}{load * without}")
    compile_library([source], abi, library, ["-s", "-Wno-unused-command-line-argument"])
    return library


@pytest.mark.parametrize("abi", LOADS)
@pytest.mark.parametrize(
    ("with_unwind_data", "without", "sites"),
    [(1000, 50, 1000), (1000, 300, 1300), (2, 50, 52), (0, 50, 50)],
)
def test_which_code_has_sites(abi, tmp_path, with_unwind_data, without, sites):
    assert len(instructions_in(library_of(abi, tmp_path, with_unwind_data, without))) == sites


def test_a_library_whose_code_cannot_be_found(tmp_path):
    with pytest.raises(BuildError, match="has no section of code"):
        instructions_in(library_of("x86_64", tmp_path, 0, 0))
