"""Real crashes of builds whose mistake is known. Several look alike, and none may get another's."""

import pytest

from tests.support.frameworks import framework
from tests.support.seeded import SEEDED

pytestmark = pytest.mark.lab

MAIN = """
    import arthook.sample.*;

    public class Main {
        static int number(int x) { return x + 1; }
        static Object array(int x) { return new int[] {x}; }
        int field(int x) { return x + hashCode(); }

        static void hook(String name, boolean collects) throws Exception {
            Hooks.hook(Main.class.getDeclaredMethod(name, int.class), new Listener() {
                public void before(Object receiver, Object[] arguments) { after(null); }
                public Object after(Object result) {
                    if (collects) Runtime.getRuntime().gc();
                    return result;
                }
            });
        }

        public static void main(String[] words) throws Exception {
            Hooks.start();
            %s
        }
    }
"""
BEFORE = "current.before(receiver, arguments);"
AFTER = "return current.after(backup.call(receiver, arguments));"
REFRESH = "Art.refresh(target, method);"
DISPATCH = "  jobject result = (*env)->CallObjectMethod(env, hook->hooked"
CALL = 'hook("number", false); number(1);'
FAULTS = {
    "a raw receiver": (
        "stale-raw-reference",
        "rooted",
        {
            "Hooked": {
                BEFORE: f"long at = Raw.addressOf(receiver); {BEFORE} receiver = Raw.objectAt(at);"
            }
        },
        'hook("field", true); new Main().field(1);',
    ),
    "a raw result": (
        "stale-class-or-object",
        "rooted",
        {
            "Hooked": {
                AFTER: "Object result = backup.call(receiver, arguments);"
                "long at = Raw.addressOf(result); current.after(result); return Raw.objectAt(at);"
            }
        },
        'hook("array", true); System.out.println(((int[]) array(1))[0]);',
    ),
    "a backup out of the heap": (
        "stale-declaring-class",
        "repro",
        {"Backup": {REFRESH: f"{REFRESH} Runtime.getRuntime().gc();"}},
        'hook("field", false); new Main().field(1);',
    ),
    "hooks that are held weakly": (
        "stale-class-in-native-method",
        "rooted",
        {
            "Hooks": {"new HashMap<>()": "new java.util.WeakHashMap<>()"},
            "methods": {"NewGlobalRef(env, hooked)": "NewWeakGlobalRef(env, hooked)"},
        },
        'hook("number", false); for (int i = 0; i < 9; i++) { Runtime.getRuntime().gc();'
        'hook("array", false); Runtime.getRuntime().gc(); number(i); }',
    ),
    "a global reference for each call": (
        "global-reference-leak",
        "rooted",
        {"bridge": {DISPATCH: f"  (*env)->NewGlobalRef(env, arguments);\n{DISPATCH}"}},
        'hook("number", false); for (int i = 0; i < 60000; i++) number(i);',
    ),
    "a symbol that is not there": (
        "unresolved-art-symbol",
        "rooted",
        {"methods": {"ScopedSuspendAllC1EPKcb": "ScopedSuspendAllC1EPKc"}},
        CALL,
    ),
    "a wild pointer to a function": (
        None,
        "rooted",
        {"bridge": {DISPATCH: f"  ((void (*volatile)(void))(1ul << 63))();\n{DISPATCH}"}},
        CALL,
    ),
    "a null pointer in the bridge": (
        None,
        "rooted",
        {"bridge": {DISPATCH: f"  *(volatile int*)16 = 0;\n{DISPATCH}"}},
        CALL,
    ),
}


@pytest.mark.parametrize(
    "name",
    [
        each if each == "a raw receiver" else pytest.param(each, marks=pytest.mark.slow)
        for each in FAULTS
    ],
)
def test_a_fault_gets_its_own_cause_or_none(project, name):
    diagnosis, sample, edits, body = FAULTS[name]
    project.write("Main.java", MAIN % body)
    aar = framework(sample, "raw_address", **edits)

    run = project.arthook("run", aar, "Main.java", "--device=lab", "--json")

    [finding] = run.json["results"][0]["findings"]
    assert (finding["outcome"], finding["diagnosis"]) == ("crashed", diagnosis), finding["text"]


# The others end in a way that says nothing of its cause.
CAUSES = {
    "java-raw-receiver": {"stale-raw-reference"},
    "java-raw-result": {"stale-class-or-object"},
    "native-raw-jni": {"stale-class-or-object"},
    "ctor-window": {"stale-declaring-class"},
    "a GC between a load and a store": {"stale-declaring-class"},
    "unhook-toctou": {"unhooked-between-check-and-use"},
    "live before its listener is stored": {"live-before-it-is-whole"},
    "a spin lock held in Java": {"spin-lock-against-suspension"},
    "a spin lock held in C": {"spin-lock-against-suspension"},
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SEEDED)
def test_no_seeded_fault_gets_anothers_cause(project, name):
    run = project.arthook("sweep", SEEDED[name].aar, "--device=lab", *SEEDED[name].words, "--json")

    findings = [each for result in run.json["results"] for each in result["findings"]]
    assert findings
    assert {each["diagnosis"] for each in findings} - {None} == CAUSES.get(name, set())
