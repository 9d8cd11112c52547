"""What a phone does to the samples and a lab does not, brought about on the lab by edits."""

import pytest

from tests.peer.profiles import PROFILES
from tests.support.frameworks import framework

LABS = ["lab", pytest.param("lab:arm64", marks=pytest.mark.slow)]
STARTED = "  if (!find_runtime(env)) return JNI_ERR;\n"
GOT_ENV = "  (*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_1_6);\n"
FIND = "  find_entry_points(env, entry,"
# As art/compiler/trampolines/trampoline_compiler.cc makes them.
BOOT_TRAMPOLINE = """
  void** thread = ((void***)env)[1];
  uint32_t word = 0;
  while (thread[word] != entry) word++;
#ifdef __x86_64__
  uint32_t code[] = {0x2524ff65, word * 8};
#else
  uint32_t code[] = {0xf9400270 | word << 10, 0xd61f0200};
#endif
  entry = code;
"""


def outcome_of(project, build, *words):
    run = project.arthook("check", build, "--scenario=method-kinds", "--json", *words)
    [scenario] = run.json["scenarios"]
    return scenario["outcome"]


@pytest.mark.parametrize("lab", LABS)
def test_entry_points_from_a_boot_image(project, lab):
    """A native method's fits that method alone, and an abstract one's is a trampoline."""
    own_stub = "  *entry_of(native) = stub(native, *entry_of(native));\n"
    aar = framework("rooted", methods={STARTED: STARTED + own_stub, FIND: BOOT_TRAMPOLINE + FIND})

    assert outcome_of(project, aar, f"--device={lab}") == "passed"


@pytest.mark.parametrize(
    ("also", "outcome"),
    [
        ("", "passed"),
        (
            '(*env)->GetFieldID(env, (*env)->FindClass(env, "java/lang/Integer"), "value", "I");',
            "crashed",
        ),
    ],
    ids=["as it is", "reading Integer.value"],
)
@pytest.mark.slow
def test_hidden_fields_are_refused(project, also, outcome):
    refuse = "void refuse_hidden_fields(JNIEnv*); refuse_hidden_fields(env);"
    aar = framework("rooted", "hidden_api", methods={GOT_ENV: f"{GOT_ENV}{refuse}{also}\n"})

    assert outcome_of(project, aar, "--device=lab") == outcome


@pytest.mark.slow
@pytest.mark.art14
def test_with_no_function_that_makes_classes_visibly_initialised(project):
    """Android 16 does not export it."""
    aar = framework("rooted", runtime={"_ZN3art11ClassLinker40Make": "_ZN3art11ClassLinker40Gone"})

    assert outcome_of(project, aar, "--device=lab:art14-arm64") == "passed"


@pytest.mark.parametrize(
    ("edits", "outcome"),
    [
        ({}, "passed"),
        (
            {"methods": {GOT_ENV: GOT_ENV + '(*env)->NewStringUTF(env, "\\xff");'}},
            "crashed",
        ),
    ],
    ids=["as it is", "misusing JNI"],
)
@pytest.mark.slow
def test_with_checkjni(project, peer, edits, outcome):
    peer.attach(PROFILES[33], "1A2B").set_property("ro.kernel.android.checkjni", "1")

    assert outcome_of(project, framework("rooted", **edits)) == outcome
