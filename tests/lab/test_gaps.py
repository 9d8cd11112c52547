"""What the lab lacks is told from what a build got wrong."""

import pytest

from pytest_arthook.lab.gaps import gap_in
from pytest_arthook.lab.spec import LABS
from tests.lab.programs import labs, run_java

GAPS = {
    "linked class": "the class android.os.StatFs",
    "named class": "the class android.app.ActivityThread",
    "linked field": "android.os.Build.BOOTLOADER",
    "linked method": "android.os.Process.getElapsedCpuTime",
    "named method": "android.os.Process.setArgV0",
    "provider": "a security provider for AES",
    "library": "the library libjnigraphics.so",
}
MISTAKES = 9
STRING = "NSt3__112basic_stringIcNS1_11char_traitsIcEENS1_9allocatorIcEEEE"
LATER_METHOD = (
    "java.lang.NoSuchMethodError: No virtual method isBlank()Z in class Ljava/lang/String; or its "
    "super classes"
)


def named(lab, said):
    message = gap_in(LABS[lab], said)
    return message and message.removeprefix(f"{lab} lacks ").partition(", which phones have")[0]


@pytest.mark.parametrize("name", labs("lab", "lab:art14"))
def test_real_failures(name, started):
    failures = [each.partition("\n") for each in run_java(started, "Lacking").stdout.split("== ")]

    found = {failure: named(name, said) for failure, _, said in failures[1:]}

    assert {failure: gap for failure, gap in found.items() if gap} == GAPS
    assert len(found) == len(GAPS) + MISTAKES


@pytest.mark.parametrize(
    "symbol",
    [
        f"_ZN3art22AppendPrettyDescriptorEPKcP{STRING}",
        "_ZN3art15DescriptorToDotEPKc",
        "_ZN3artL20GetNativeMethodCountEP7_JNIEnvP7_jclass",
    ],
)
def test_a_symbol_that_only_debians_build_lacks(symbol):
    assert named("lab", f"E Hook: Symbol {symbol} not found") == f"ART's symbol {symbol}"


@pytest.mark.parametrize(
    "symbol",
    [
        "_ZN3art2gc4Heap22IncrementDisableMovingGCEPNS_6ThreadE",
        "_ZN3art2gc4Heap24IncrementDisableMovingGCEPNS_6ThreadE",
        "_ZN3artL15GetMethodShortyEP7_JNIEnvP10_jmethodID",
        "_ZN3artL14GetMethodShortEP7_JNIEnvP10_jmethodID",
        f"_ZN3art21AppendPrettyDescriptoEPKcP{STRING}",
        "_ZN3art11ClassLinker40MakeInitializedClassesVisiblyInitializedEPNS_6ThreadEb",
    ],
)
def test_a_symbol_that_is_there_or_misspelt_or_of_another_version(symbol):
    assert named("lab", f"E Hook: Symbol {symbol} not found") is None


@pytest.mark.parametrize("name", labs("lab", "lab:art14"))
def test_the_gaps_of_one_version(name):
    is_10 = LABS[name].api == 29

    assert named(name, LATER_METHOD) == (None if is_10 else "java.lang.String.isBlank")
    assert named(name, "E epic: libart-compiler.so not found in my userspace") == (
        "the library libart-compiler.so" if is_10 else None
    )
