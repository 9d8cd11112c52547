"""ART 10 on the lab has no compiler, which explains a crash at the start and no later one."""

import pytest

from tests.support.frameworks import framework

pytestmark = pytest.mark.lab

LOOKS = 'const char* volatile name = "libart-compiler.so"; (void)name;'
CRASHES = "*(volatile int*)16 = 0;"
AT_THE_START, IN_A_HOOK = "vm = loading;", "Hook* hook = malloc(sizeof *hook);"
LOGS = 'android.util.Log.e("x", "no libart-compiler.so"); System.loadLibrary("sample");'


@pytest.mark.parametrize(
    ("place", "looks", "outcome"),
    [(AT_THE_START, LOOKS, "error"), (AT_THE_START, "", "crashed"), (IN_A_HOOK, LOOKS, "crashed")],
    ids=["needs it to start", "has no use for it", "started without it"],
)
def test_a_crash_of_a_framework_that_looks_for_the_compiler(project, place, looks, outcome):
    logs = {"Hooks": {'System.loadLibrary("sample");': LOGS}} if place == IN_A_HOOK else {}
    aar = framework("rooted", methods={place: f"{looks} {CRASHES} {place}"}, **logs)

    run = project.arthook("check", aar, "--device=lab", "--scenario=patch-race", "--json")

    [result] = run.json["scenarios"]
    assert result["outcome"] == outcome, result["text"]
    assert ("lacks the library libart-compiler.so" in result["text"]) == (outcome == "error")
