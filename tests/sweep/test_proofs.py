"""An effect proves a site safe only on its terms. Each build here once passed by inference."""

import pytest

from tests.support.frameworks import framework, patched
from tests.support.seeded import CURRENT, DISABLE, FIELDS

LAB = ("--device=lab", "--json")
CALLS = ("--victim=static", "--stage=call")
INSTALLS = ("--victim=static", "--stage=install")
IN_THE_ORIGINAL = (*CALLS, "--rival=unhook", "--site=call:-2:1@original")
# Where each is caught, and a function with a site in its window.
CAUGHT = {
    "blocked-fastpath": ((*INSTALLS, "--rival=hook"), "prepare"),
    "blocked-grace": ((*CALLS, "--rival=unhook"), "dispatch"),
    "refused-linger": (CALLS, "Java_arthook_sample_Art_refresh"),
    "echo-midst": (("--victim=static", "--victim=instance", "--stage=install"), "Art_verify"),
}
PAIRS = [
    ("repro-load-store", "blocked-fastnative", CALLS, "not-fixed"),
    ("repro-load-store", "blocked-fastnative", (*CALLS, "--rival=gc"), "inconclusive"),
    ("repro-load-store", "refused-linger", CALLS, "not-fixed"),
    ("repro-fastpath", "blocked-fastpath", CAUGHT["blocked-fastpath"][0], "not-fixed"),
    ("repro-grace", "blocked-grace", CAUGHT["blocked-grace"][0], "not-fixed"),
]
ENABLE = "hooked.enable(listener);"
slow = pytest.mark.slow


def methods_in(run):
    return " ".join(x["method"] or "" for each in run.json["windows"] for x in each["sites"])


@pytest.mark.parametrize(
    ("repro", "fixed", "words", "verdict"),
    [PAIRS[1], *(pytest.param(*x, marks=slow) for x in (PAIRS[0], *PAIRS[2:]))],
)
def test_a_fault_that_is_only_hidden_is_not_fixed(project, repro, fixed, words, verdict):
    run = project.arthook("compare", patched(repro), patched(fixed), *LAB, *words)

    assert run.json["verdict"] == verdict, run
    assert ("already under way" in run.stdout) == (verdict == "inconclusive")


@slow
@pytest.mark.parametrize("run", range(10))
@pytest.mark.parametrize("name", CAUGHT)
def test_it_is_caught_and_placed_every_time(project, name, run):
    words, place = CAUGHT[name]

    assert place in methods_in(project.arthook("sweep", patched(name), *LAB, *words))


def test_the_hook_rivals_second_action_is_raced_where_its_first_is_blocked(project):
    words = (*INSTALLS, "--rival=hook", "--skip=libsample")

    run = project.arthook("sweep", patched("blocked-fastpath"), *LAB, *words)

    assert "prepare" in methods_in(run)
    assert ["", "hooks the same method"] in run.json["windows"][0]["threads"]


@pytest.mark.long
def test_a_guard_from_before_the_step_is_waited_out(project):
    [window] = project.arthook("sweep", patched("repro-load-store"), *LAB, *CALLS).json["windows"]
    key = window["replay"].rpartition(" ")[2].partition("@")[0]

    run = project.arthook("sweep", patched("refused-linger"), *LAB, *CALLS, f"--site={key}")

    assert "Art_refresh" in methods_in(run)


def test_a_native_wait_with_a_limit_is_waited_out(project):
    run = project.arthook("sweep", patched("blocked-grace"), *LAB, *IN_THE_ORIGINAL)

    assert (run.status, "NullPointerException" in run.stdout) == (1, True), run


WAITS = {
    "a timed wait": ("try { if (calls > 0) wait(%d); } catch (InterruptedException e) {}", 300),
    "a spin": (
        "for (long t = System.nanoTime(); calls > 0 && System.nanoTime() - t < %de6;) {}",
        300,
    ),
    "a third thread's sleep": (
        """if (calls > 0) java.util.concurrent.CompletableFuture.runAsync(
            () -> java.util.concurrent.locks.LockSupport.parkNanos(%d_000_000L), WORKER).join();""",
        300,
    ),
    "a wait with no limit": (
        "try { while (calls > 0) wait(%d); } catch (InterruptedException e) {}",
        0,
    ),
    "a wait that is too long": (
        "try { if (calls > 0) wait(%d); } catch (InterruptedException e) {}",
        600_000,
    ),
}


@pytest.mark.parametrize(
    ("wait", "effect"),
    [
        ("a timed wait", "fault"),
        ("a spin", "fault"),
        ("a third thread's sleep", "fault"),
        ("a wait with no limit", "blocked"),
        pytest.param("a wait that is too long", "still-waiting", marks=slow),
    ],
)
def test_an_unhook_that_waits_for_calls(project, wait, effect):
    worker = """static final java.util.concurrent.Executor WORKER =
        java.util.concurrent.Executors.newSingleThreadExecutor();
        static { WORKER.execute(() -> {}); }"""
    code, limit_ms = WAITS[wait]
    edits = {
        FIELDS: f"{FIELDS} volatile int calls; {worker if 'WORKER' in code else ''}",
        DISABLE: f"{DISABLE} synchronized (this) {{ {code % limit_ms} }} listener = null;",
        CURRENT: f"{CURRENT} calls++;",
        "return current.after(": "return after(",
        "void enable(": """Object after(Object result) {
            result = listener.after(result);
            calls--;
            synchronized (this) { notifyAll(); }
            return result;
        }
        void enable(""",
        "throw thrown.getCause();": "calls--; throw thrown.getCause();",
    }

    run = project.arthook("sweep", framework("rooted", Hooked=edits), *LAB, *IN_THE_ORIGINAL)

    [probe] = run.json["results"][0]["paths"][0]["probes"]
    assert probe["effect"] == effect, run
    assert run.status == {"fault": 1, "blocked": 0}.get(effect, 2)


def test_damage_that_the_next_hook_would_mend_is_found_at_its_own_sites(project):
    leaks = """if (isHeld) Guard.COPYING.release();
    java.lang.ref.Reference<Object> mark = new java.lang.ref.WeakReference<>(new int[1]);
    Integer.signum(0);
    if (isHeld = mark.get() == null) Guard.COPYING.hold();
    """
    edits = {ENABLE: leaks + ENABLE, "private Hooks() {}": "static boolean isHeld;"}

    run = project.arthook(
        "sweep", framework("rooted", Hooks=edits), *LAB, *INSTALLS, "--skip=libsample"
    )

    [window] = run.json["windows"]
    assert window["outcome"] == "leaked-guard"
    assert window["sites"][-1]["target"] == "java.lang.ref.Reference.get"


def test_a_window_that_one_victim_has_on_a_path_that_all_share(project):
    """No branch tells the victims apart: only the address of one store differs."""
    stores = """static volatile uint32_t unused_class;
    volatile uint32_t* volatile places[] = {&hook->target->declaring_class, &unused_class};
    volatile uint32_t* place = places[hook->is_static / STATIC];
    if (!to_hooker) *place = ((volatile ArtMethod*)hook->target)->declaring_class;
    char pause;"""
    aar = framework("rooted", methods={"char pause;": stores})
    words = ("--victim=static", "--victim=instance", "--stage=remove")

    run = project.arthook("sweep", aar, *LAB, *words)

    assert [each["victim"] for each in run.json["windows"]] == ["instance"], run


def test_the_code_of_a_second_hook_is_paused(project):
    replaces = "if (listener != null) { listener = null; Thread.yield(); } listener = next;"
    aar = framework("rooted", Hooked={"listener = next;": replaces})

    run = project.arthook("sweep", aar, *LAB, *INSTALLS, "--rival=call", "--skip=libsample")

    [window] = run.json["windows"]
    assert window["description"].endswith("while installing a second hook on the static victim")
