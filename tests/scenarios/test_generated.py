"""The scenario `generated` on a lab. The faults here are model-written."""

import re
from itertools import islice
from pathlib import Path

import pytest

from pytest_arthook.scenarios.generated.generator import cases_of
from pytest_arthook.scenarios.generated.model import UNHOOKS, fitted
from pytest_arthook.scenarios.generated.printing import TEST_CLASS, printed_test
from pytest_arthook.scenarios.generated.traits import traits_of
from tests.support.frameworks import framework, patched

pytestmark = pytest.mark.lab

DISPATCH = "Listener current = listener;"
BEFORE = "current.before(receiver, arguments);"
FIELDS = "private final long handle;"
RETHROW = "throw thrown.getCause();"
# The edits of `sample:rooted`, and a trait that the name of a finding must have.
FAULTS = {
    "keyed by the member's text": (
        "a second class loader",
        {
            "Hooks": {
                "Map<Member,": "Map<String,",
                "HOOKED.get(target)": "HOOKED.get(text(target))",
                "HOOKED.put(target,": "HOOKED.put(text(target),",
                "private Hooks() {}": """static String text(Member target) {
                    return target.toString().replace("synchronized ", ""); }""",
            }
        },
    ),
    "unwraps every InvocationTargetException": (
        "InvocationTargetException(Error)",
        {
            "Hooked": {
                RETHROW: """Throwable cause = thrown;
                    while (cause instanceof InvocationTargetException && cause.getCause() != null) {
                        cause = cause.getCause();
                    }
                    throw cause;"""
            }
        },
    ),
    "a depth that a callback's throw leaves raised": (
        "a callback that throws before",
        {
            "Hooked": {
                FIELDS: f"{FIELDS} private int depth;",
                BEFORE: f"""if (depth > 2) return backup.call(receiver, arguments);
                    depth++; {BEFORE} depth--;""",
            }
        },
    ),
    "spreads a lone array": (
        "Object[] parameter",
        {
            "Hooked": {
                BEFORE: """boolean spreads = isVarArgs && arguments.length == 1
                        && arguments[0] instanceof Object[];
                    current.before(receiver, spreads ? (Object[]) arguments[0] : arguments);""",
                FIELDS: f"{FIELDS} private final boolean isVarArgs;",
                "Class<?> victim = target": """isVarArgs = (target.getModifiers() & 0x80) != 0;
                    Class<?> victim = target""",
            }
        },
    ),
    "loses the bits of a NaN": (
        "edge values",
        {
            "bridge": {
                "const struct Box* box = box_for(letter);": """
                    if (letter == 'D' && value.d != value.d) value.d = __builtin_nan("");
                    const struct Box* box = box_for(letter);"""
            }
        },
    ),
    "copies strings": (
        "String parameter",
        {
            "Hooked": {
                DISPATCH: f"""{DISPATCH}
                    for (int i = 0; i < arguments.length; i++) {{
                        Object each = arguments[i];
                        if (each instanceof String) arguments[i] = new String((String) each);
                    }}"""
            }
        },
    ),
    "a quick path for a hot method forgets to unwrap": (
        "many calls",
        {
            "Hooked": {
                FIELDS: f"{FIELDS} private int calls;",
                BEFORE: f"""{BEFORE}
                    if (++calls > 100) return current.after(backup.call(receiver, arguments));""",
            }
        },
    ),
    "clears the thread's interrupt": (
        "an interrupted thread",
        {
            "Hooked": {
                DISPATCH: f"""{DISPATCH}
                    try {{ Thread.sleep(0); }} catch (InterruptedException ignored) {{}}"""
            }
        },
    ),
    "room for 32 parameters": (
        "many parameters",
        {
            "bridge": {
                "while (hook->shorty[count + 1])": "while (count < 32 && hook->shorty[count + 1])"
            }
        },
    ),
    "unhooks the overrides too": (
        "unhooking",
        {
            "Hooks": {
                "HOOKED.get(target).disable();": """HOOKED.get(target).disable();
                    for (Member each : HOOKED.keySet()) {
                        Class<?> above = each.getDeclaringClass().getSuperclass();
                        if (above != target.getDeclaringClass()) continue;
                        if (each.getName().equals(target.getName())) HOOKED.get(each).disable();
                    }"""
            }
        },
    ),
}


def search(project, build, *words, device="lab"):
    words = (f"--device={device}", "--scenario=generated", "--jobs=1", "--json", *words)
    run = project.arthook("check", build, *words)
    [result] = run.json["scenarios"]
    return result


def saved_test(result):
    [path] = (Path(each) for each in result["attachments"] if each.endswith(".java"))
    return path


def status_of_test(project, build, path):
    return project.arthook("test", build, path, "--device=lab", "--rival=none").status


def test_confused_overloads_are_shrunk_to_a_test_that_only_that_build_fails(project):
    build = patched("overload-key")

    result = search(project, build, "--cases=30")

    [finding] = result["findings"]
    assert (finding["signature"], finding["method"]) == ("hook-missed", "overloads")
    path = saved_test(result)
    text = path.read_text()
    assert text.rstrip() in finding["text"]
    assert (text.count(' ran("'), len(re.findall(r"\b(?:hook|call)\(", text))) == (2, 3)
    assert status_of_test(project, build, path) == 1
    assert status_of_test(project, "sample:rooted", path) == 0


def test_a_sound_build_passes(project):
    result = search(project, "sample:rooted", "--cases=30")

    assert (result["outcome"], result["evidence"]["cases_run"]) == ("passed", 30), result["text"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 11))
@pytest.mark.parametrize("device", ["lab", "lab:arm64", "lab:art14", "lab:art14-arm64"])
def test_a_sound_build_passes_other_seeds(project, device, seed):
    result = search(project, "sample:rooted", f"--seed={seed}", device=device)

    assert (result["outcome"], result["evidence"]["seed"]) == ("passed", seed), result["text"]


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_in_how_a_hook_behaves(project, name):
    trait, edits = FAULTS[name]

    result = search(project, framework("rooted", **edits))

    assert any(trait in each["method"] for each in result["findings"]), result["text"]
    assert all("run it: arthook test" in each["text"] for each in result["findings"])


@pytest.mark.slow
def test_a_crash_hides_no_other_fault(project):
    crashes = "if (hook->shorty[0] == 'S') *(volatile int*)8 = 0; return unbox("
    edits = {
        **FAULTS["unwraps every InvocationTargetException"][1],
        "bridge": {"return unbox(": crashes},
    }

    result = search(project, framework("rooted", **edits))

    found = {each["method"]: each["outcome"] for each in result["findings"]}
    assert found == {
        "short result": "crashed",
        "InvocationTargetException(Error), an original that throws": "wrong-value",
    }
    assert result["evidence"]["cases_run"] == 300


@pytest.mark.slow
def test_a_fault_that_needs_many_cases(project):
    full = "if (HOOKED.size() < 300) hooked.enable(listener);"

    result = search(
        project, framework("rooted", Hooks={"hooked.enable(listener);": full}), "--cases=130"
    )

    found = {(each["method"], each["outcome"]) for each in result["findings"]}
    assert ("many cases in one process", "hook-missed") in found


@pytest.mark.slow
def test_any_case_can_be_printed_as_a_test_that_a_sound_build_passes(project):
    abilities = {UNHOOKS, "CALLBACK_THROW_REACHES_CALLER", "SECOND_HOOK_REPLACES"}
    abilities.add("UNHOOKS_DURING_A_CALL")
    cases = [fitted(each, abilities) for each in islice(cases_of(0), 0, 300, 4)]
    cases = [each for each in cases if "a default method" not in traits_of(each)]
    for number, case in enumerate(cases):
        text = printed_test(case, abilities, (), "arthook.adapters.SampleAdapter", {})
        project.write(f"tests/Test{number}.java", text.replace(TEST_CLASS, f"Test{number}"))

    run = project.arthook(
        "test", "sample:rooted", "tests", "--device=lab", "--rival=none", "--json"
    )

    assert [each["outcome"] for each in run.json["results"]] == ["passed"] * len(cases), run
