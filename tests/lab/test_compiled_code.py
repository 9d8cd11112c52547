"""The JIT, dex2oat and the boot image."""

import re

import pytest

from pytest_arthook.builds.staging import stage_file
from pytest_arthook.lab.spec import LABS
from tests.lab.programs import WITH_A_COMPILER, programs_jar, run_java

pytestmark = pytest.mark.parametrize("name", WITH_A_COMPILER)
SIGSEGV = 139


def files_of_frames(device, *words, **settings):
    """For each Java method on the crashed stack, the file that its code is in."""
    assert run_java(device, "HotCrash", *words, check=False, **settings).status == SIGSEGV
    tombstone = device.shell("cat /data/tombstones/tombstone_00").stdout
    frames = re.findall(r"#\d+ pc \w+  (\S+).* \(([\w.$]+)\+\d+\)", tombstone)
    return {function: file for file, function in frames}


def test_a_stack_goes_through_jit_and_aot_code_by_name(name, started):
    files = files_of_frames(started, "8000" if LABS[name].cpu.emulated else "1500")

    assert "jit-cache" in files["HotCrash.hot"]
    assert files["java.util.ArrayList.forEach"].endswith("boot.oat")
    assert "com.android.internal.os.RuntimeInit.main" in files


def test_an_interpreted_frame_has_its_name_too(name, started):
    assert files_of_frames(started, "0")["HotCrash.hot"].endswith("programs.jar")


def test_no_other_thread_ends_the_process_while_it_dumps(name, started):
    assert "HotCrash.hot" in files_of_frames(started, "0", "/dev/log/buffer")


def test_what_dex2oat_compiled_is_what_runs(name, started):
    folder = "/data/local/tmp/compiled"
    oat = f"{folder}/oat/{LABS[name].cpu.isa}"
    started.shell(
        f"mkdir -p {oat} && cp {stage_file(started, programs_jar())} {folder} && dex2oat "
        f"--dex-file={folder}/programs.jar --oat-file={oat}/programs.odex "
        "--class-loader-context='PCL[]' --compiler-filter=speed",
        timeout_s=300,
    )

    files = files_of_frames(started, "0", jar=f"{folder}/programs.jar")

    assert files["HotCrash.hot"] == f"{oat}/programs.odex"


@pytest.mark.parametrize("rounds", [100, pytest.param(1000, marks=pytest.mark.slow)])
def test_classes_are_loaded_and_unloaded(name, started, rounds):
    assert int(run_java(started, "Unloading", str(rounds)).stdout) >= 0.9 * rounds
