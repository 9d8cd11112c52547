"""Each scenario passes a sound stand-in, and catches the mistakes that it is there for."""

import pytest

from tests.support.field import run_each

pytestmark = pytest.mark.lab

# A mistake, the adapter that it is made under, its scenario, and the case that must catch it.
SEEDED = {
    "reentrant-scratch": ("sample", "callbacks", "a callback calls another hooked method"),
    "rehook-old-listener": ("sample", "unhooking", "hooking again"),
    "monitor-on-throw": ("sample", "throws", "synchronized: from the original"),
    "global-ref-per-call": ("sample", "soak", "objects of past calls are freed"),
    "stub-pool": ("sample", "soak", "many hooks"),
    "weak-registry": ("sample", "lifetime", "static"),
    "malloc-per-call": ("sample", "soak", "many calls"),
    "malloc-per-throw": ("sample", "soak", "many throws"),
    "object-per-call": ("sample", "soak", "many calls"),
    "page-per-cycle": ("sample", "soak", "many cycles"),
    "keeps-callbacks": ("sample", "soak", "many cycles"),
    "null-is-no-answer": ("pine", "replacing", "a null result"),
    "unhook-takes-all": ("pine", "several-hooks", "the oldest is removed"),
    "throw-skips-original": ("pine", "throws", "static: from the callback, before"),
    "callback-throw-escapes": ("pine", "throws", "static: from the callback, after"),
    "exception-stays-wrapped": ("pine", "throws", "static: from the original"),
    "logs-arguments": ("pine", "shapes", "objects that notice being touched"),
    "proxy-as-ordinary": ("pine", "method-kinds", "proxy that returns an object"),
    "stale-jni-entry": ("pine", "dispatch", "a native method registered after its hook"),
    "initialises-class": ("lsplant", "dispatch", "a class initialised after its hook"),
    "accepts-default-methods": ("pine", "dispatch", "an interface's default method"),
    "accepts-string-constructors": ("pine", "core-library", "a constructor of String"),
    "accepts-caller-sensitive": ("pine", "core-library", "a caller-sensitive method"),
    "boxes-with-value-of": ("pine", "core-internals", "Integer.valueOf"),
    "deoptimised-hook-is-lost": (
        "pine",
        "deoptimising",
        "a method that is then hooked, before its class is initialised",
    ),
}
# Each is modelled on what one commit of a real framework mended.
MENDED = {
    "instance-stack-index": ("pine", "shapes", "Pine e3ca8b3"),
    "floats-advance-index": ("pine", "shapes", "Pine 511ef19"),
    "stack-ignores-wides": ("pine", "shapes", "Pine 2d97346"),
    "floats-in-core-registers": ("pine", "shapes", "Pine 524609d"),
    "stack-one-slot-off": ("pine", "shapes", "Pine 4305ae0"),
    "no-callbacks-left": ("pine", "unhooking", "Pine 11ed397"),
    "first-callback-only": ("pine", "several-hooks", "Pine c07240f"),
    "interpreter-shortcut": ("pine", "unhooking", "Pine c75d5cb"),
    "lost-at-initialisation": ("pine", "method-kinds", "LSPlant f171d86"),
    "weak-ref-per-argument": ("pine", "soak", "Epic 2b5a724"),
    "boolean-inverted": ("pine", "shapes", "Epic ddc93b5"),
    "original-runs-callbacks": ("pine", "replacing", "Epic 9d61beb"),
    "resolves-by-calling": ("pine", "replacing", "Epic 3b1ce48"),
    "second-of-two-longs": ("pine", "shapes", "Epic 8820a14"),
    "loads-classes-in-dispatch": ("pine", "core-internals", "Epic f733677"),
    "thread-per-hook": ("pine", "soak", "Epic 6275371"),
    "backup-outside-heap": ("pine", "lifetime", "Epic f7e7242"),
    "return-check-reversed": ("yahfa", "callbacks", "YAHFA 1355530"),
    "debuggable-ignored": ("pine", "debuggable", "YAHFA c59c0bf"),
    "checked-exception-wrapped": ("pine", "replacing", "Aliuhook 1490632"),
}
COMPILED = {
    "deoptimises-nothing": ("pine", "deoptimising", "a caller that inlined the victim"),
    "hooks-shared-code": ("pine", "aot-code", "one of two methods that share code"),
    "backup-keeps-jit-code": ("pine", "jit-cache", "jit-cache"),
    "native-runs-as-target": ("pine", "core-library", "a native method that throws"),
    "intrinsic-stays-compilable": ("pine", "core-internals", "a hot intrinsic"),
}
# The others get no diagnosis, and none may get another's.
CAUSES = {
    "global-ref-per-call": {"global-reference-leak"},
    "weak-registry": {"stale-class-in-native-method"},
    "boxes-with-value-of": {"dispatch-calls-the-hooked-method"},
    "loads-classes-in-dispatch": {"dispatch-calls-the-hooked-method"},
    "stale-jni-entry": {"backup-misses-register-natives"},
    "weak-ref-per-argument": {"weak-global-leak"},
    "backup-outside-heap": {"stale-declaring-class"},
    "native-runs-as-target": {"trampoline-without-method-header"},
}
SCENARIOS = [
    "shapes",
    "method-kinds",
    "callbacks",
    "unhooking",
    "several-hooks",
    "replacing",
    "throws",
    "dispatch",
    "lifetime",
    "soak",
    "core-library",
    "core-internals",
    "deoptimising",
    "debuggable",
]
ADAPTERS = ("pine", "xposed", "lsplant", "sandhook", "yahfa")
# What a framework's API has no way to do.
SKIPPED = {
    "sandhook": {"unhooking", "deoptimising"},
    "yahfa": {"unhooking", "several-hooks", "deoptimising"},
}
# Between them, these reach all of an adapter.
OF_AN_ADAPTER = ("shapes", "unhooking", "several-hooks", "replacing", "deoptimising")
SOUND = [("pine", each) for each in SCENARIOS] + [
    (adapter, each) for adapter in ADAPTERS[1:] for each in OF_AN_ADAPTER
]
SOUND += [("lsplant", "dispatch"), ("sample", "throws"), ("sample", "two-frameworks")]
QUICK = [*list(SEEDED)[:7], "unhook-takes-all", "null-is-no-answer", "initialises-class"]
QUICK += [each for each in SEEDED if each.startswith("accepts-")]
# The stand-in promises that hooks stack, but like the sample it knows nothing of another copy's.
TWO_COPIES = ("pine", "none", "two-frameworks")
SOUND_AND_SLOW = [("sample", "ok-recent-arguments", "soak")]
SOUND_AND_SLOW += [(each, "none", "generated") for each in ("pine", "lsplant")]


def runs_of(table, names):
    return [(table[name][0], name, table[name][1]) for name in names]


def failed_cases(results, table, name):
    [run] = runs_of(table, [name])
    assert results[run]["grade"] == "finding", results[run]["text"] or results[run]["detail"]
    assert {x["diagnosis"] for x in results[run]["findings"]} - {None} == CAUSES.get(name, set())
    return [each["method"] for each in results[run]["findings"]]


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    sound = [(adapter, "none", scenario) for adapter, scenario in SOUND]
    runs = [*sound, *runs_of(SEEDED, QUICK), TWO_COPIES]
    return run_each(tmp_path_factory.mktemp("quick"), "lab", runs)


@pytest.fixture(scope="module")
def the_rest(tmp_path_factory):
    runs = runs_of(SEEDED, sorted(SEEDED.keys() - QUICK)) + runs_of(MENDED, MENDED)
    runs += SOUND_AND_SLOW
    return run_each(tmp_path_factory.mktemp("rest"), "lab", runs)


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    runs = runs_of(COMPILED, COMPILED)
    runs += [(adapter, "none", scenario) for adapter, _, scenario in runs]
    return run_each(tmp_path_factory.mktemp("compiled"), "lab:art14", runs)


# Each group stays on one worker, as every worker would else make the module's fixture again.
@pytest.mark.xdist_group("quick")
@pytest.mark.parametrize(("adapter", "scenario"), SOUND)
def test_a_sound_framework(quick, adapter, scenario):
    result = quick[adapter, "none", scenario]

    expected = "skipped" if scenario in SKIPPED.get(adapter, ()) else "passed"
    assert result["outcome"] == expected, result["text"] or result["detail"]


@pytest.mark.parametrize("name", QUICK)
@pytest.mark.xdist_group("quick")
def test_a_seeded_mistake(quick, name):
    assert SEEDED[name][2] in failed_cases(quick, SEEDED, name)


@pytest.mark.xdist_group("quick")
def test_a_second_copy_that_ends_the_firsts_hook(quick):
    assert [each["method"] for each in quick[TWO_COPIES]["findings"]] == ["both hook one method"]


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(SEEDED.keys() - QUICK))
@pytest.mark.xdist_group("the_rest")
def test_another_seeded_mistake(the_rest, name):
    assert SEEDED[name][2] in failed_cases(the_rest, SEEDED, name)


@pytest.mark.slow
@pytest.mark.parametrize("run", SOUND_AND_SLOW, ids="-".join)
@pytest.mark.xdist_group("the_rest")
def test_another_sound_framework(the_rest, run):
    assert the_rest[run]["outcome"] == "passed", the_rest[run]["text"]


@pytest.mark.slow
@pytest.mark.parametrize("name", MENDED)
@pytest.mark.xdist_group("the_rest")
def test_a_mistake_that_a_real_framework_mended(the_rest, name):
    assert failed_cases(the_rest, MENDED, name)


@pytest.mark.art14
@pytest.mark.parametrize("name", COMPILED)
@pytest.mark.xdist_group("compiled")
def test_a_mistake_with_compiled_code(compiled, name):
    adapter, scenario, case = COMPILED[name]
    sound = compiled[adapter, "none", scenario]

    assert case in failed_cases(compiled, COMPILED, name)
    assert (sound["outcome"], sound["notes"]) == ("passed", []), sound["text"]
