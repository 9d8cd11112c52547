"""A path that only some hooks take is raced when it comes, or is listed as unproven."""

import shlex

import pytest

from tests.support.frameworks import framework, patched

INSTALLS = ("--device=lab", "--victim=static", "--stage=install", "--json")
ENABLE = "hooked.enable(listener);"
RARE_NATIVE = """JavaVM* vm;
NATIVE(void, rarely, jboolean takes, jobject target) {
  volatile ArtMethod* method = 0;
  if (takes) method = (ArtMethod*)(*env)->FromReflectedMethod(env, target);
  if (takes) method->declaring_class = method->declaring_class;
}"""
TABLE = """static Object[] table = new Object[1];
static int used;
static final Object LOCK = new Object();
static void record(Object hooked) {
    Object[] slots;
    int slot;
    synchronized (LOCK) {
        if (used == table.length) table = java.util.Arrays.copyOf(table, 150 * used);
        slots = table;
        slot = used++;
        %s
    }
    Thread.yield();
    slots[slot] = hooked;
    synchronized (LOCK) { table[slot].hashCode(); }
}"""


def with_a_rare_window(taken):
    return framework(
        "rooted",
        Hooks={ENABLE: f"int hooks = HOOKED.size(); Art.rarely({taken}, target); {ENABLE}"},
        Art={"private Art() {}": "static native void rarely(boolean takes, Member target);"},
        methods={"JavaVM* vm;": RARE_NATIVE},
    )


@pytest.mark.parametrize("run", [0, *(pytest.param(x, marks=pytest.mark.slow) for x in range(9))])
def test_a_list_that_is_emptied_at_every_twelfth_hook_is_sound(project, run):
    words = (*INSTALLS, "--rival=all", "--skip=libsample")

    ended = project.arthook("sweep", patched("ok-amortised"), *words)

    assert ended.status == 0, ended
    for result in ended.json["results"]:
        probes = [x for each in result["paths"] for x in each["probes"]]
        assert "java.util.ArrayDeque.clear" in [each["site"]["target"] for each in probes]


@pytest.mark.parametrize(
    "taken", ["hooks == 32", pytest.param("hooks % 12 == 0", marks=pytest.mark.slow)]
)
def test_a_window_on_a_rare_native_path_is_found_and_replayed(project, taken):
    run = project.arthook("sweep", with_a_rare_window(taken), *INSTALLS)

    [window] = run.json["windows"]
    assert window["sites"][0]["method"] == "Java_arthook_sample_Art_rarely"
    assert project.arthook(*shlex.split(window["replay"])[1:]).status == 1


@pytest.mark.slow
def test_a_native_path_that_never_comes_again_is_unproven(project):
    once = 'hooks == 9 && new java.io.File("/data/local/tmp/once").mkdir()'

    run = project.arthook("sweep", with_a_rare_window(once), *INSTALLS, "--jobs=1")

    assert (run.status, run.json["windows"]) == (2, []), run
    assert "not reached again\n  Java_arthook_sample_Art_rarely" in run.json["results"][0]["text"]


@pytest.mark.parametrize(("under_the_lock", "status"), [("", 1), ("slots[slot] = hooked;", 0)])
@pytest.mark.long
def test_a_pointer_into_a_table_that_outlives_its_lock(project, under_the_lock, status):
    edits = {
        "private Hooks() {}": TABLE % under_the_lock,
        "public static synchronized void hook(": """public static void hook(Member m, Listener l)
            throws ClassNotFoundException { record(m); hookLocked(m, l); }
            static synchronized void hookLocked(""",
    }
    words = (*INSTALLS, "--rival=hook", "--skip=libsample")

    run = project.arthook("sweep", framework("rooted", Hooks=edits), *words)

    # Any hook can be the one that fills the table, but only the rival with many is sure to be.
    places = {site["method"] for each in run.json["windows"] for site in each["sites"]}
    assert (run.status, "record" in places) == (status, bool(status)), run
