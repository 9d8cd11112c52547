"""What a sweep saves on long paths and on GCs, it saves without losing or moving a window."""

import pytest

from pytest_arthook.results.armings import Arming, Effect, Step
from pytest_arthook.results.rivals import Rival
from pytest_arthook.sweep.echoes import MOST_SITES_ARMED_AGAIN, Repeats
from tests.support.frameworks import framework
from tests.support.made_up import native_site, site

INSTALLING = ("--device=lab", "--stage=install", "--victim=static", "--json")
LONG = range(MOST_SITES_ARMED_AGAIN + 1)
STORES = "spare = 1;" * (len(LONG) // 2)
GLOBALS = "JavaVM* vm; volatile int spare;"
PREPARED = "hook->trampoline ="
# The class is loaded and stored again, in the midst of a long path that all victims share.
LONG_PATH = {
    "JavaVM* vm;": GLOBALS,
    PREPARED: f"""{STORES}
    volatile ArtMethod* same = hook->target; same->declaring_class = same->declaring_class;
    {STORES} {PREPARED}""",
}
ENABLE = "hooked.enable(listener);"


def armings(victim, numbers, step=Step.INSTALL, make=native_site):
    return [Arming(victim, step, make(each), 1, Rival.CALL) for each in numbers]


def lengths(planned, effects=()):
    return [len(each) for each in Repeats(planned).echoes(dict(effects))]


@pytest.mark.parametrize(
    ("numbers", "step", "make"),
    [
        (LONG[1:], Step.INSTALL, native_site),
        (LONG, Step.CALL, native_site),
        (LONG, Step.INSTALL, site),
    ],
    ids=["a short path", "a call", "Java"],
)
def test_what_is_armed_again_for_every_victim(numbers, step, make):
    assert lengths(armings("a", numbers, step, make) + armings("b", numbers, step, make)) == []


@pytest.mark.parametrize("second", [[*range(7), 999, *range(7, 600)], [*range(7), *range(9, 602)]])
def test_an_echo_ends_where_the_paths_fork(second):
    assert lengths(armings("a", range(602)) + armings("b", second)) == [7, 593]


def test_an_echo_ends_where_the_first_victims_guard_did():
    first = armings("a", range(600))
    effects = {x: Effect.BLOCKED if at < 40 else Effect.SURVIVED for at, x in enumerate(first)}

    assert lengths(first + armings("b", range(600)), effects) == [40, 560]


@pytest.mark.parametrize("effect", [Effect.SURVIVED, Effect.FAULT, Effect.NOT_REACHED])
def test_only_a_proof_is_taken_over(effect):
    first, second = armings("a", LONG), armings("b", LONG)
    effects = dict.fromkeys([first[0], second[0]], effect)

    assert Repeats(first + second).is_as_before(second[0], effects) == effect.is_proof


@pytest.mark.parametrize("guards_both", [True, False])
def test_a_guard_that_a_later_victim_lacks_on_a_long_path(project, guards_both):
    guards = f"if ({str(guards_both).lower()} | Modifier.isStatic(target.getModifiers()))"
    edits = {
        "import java.lang.reflect.Proxy;": "import java.lang.reflect.*;",
        "Guard.COPYING.": f"{guards} Guard.COPYING.",
        "Method hooker =": "if (!Modifier.isStatic(target.getModifiers())) Thread.yield();"
        "Method hooker =",
    }
    build = framework("rooted", Hooked=edits, methods=LONG_PATH)

    run = project.arthook("sweep", build, *INSTALLING, "--victim=instance")

    spared = run.json["results"][0]["evidence"].get("probes_spared", 0)
    assert (run.status, spared > len(LONG)) == (int(not guards_both), guards_both), run
    assert {x["victim"] for x in run.json["windows"]} == (set() if guards_both else {"instance"})


def test_damage_that_only_a_later_gc_finds_is_put_down_to_its_own_sites(project):
    leaks = """java.lang.ref.Reference<Object> mark = new java.lang.ref.WeakReference<>(new int[1]);
    Integer.signum(0);
    if (mark.get() == null) Guard.COPYING.hold();
    """
    build = framework("rooted", Hooks={ENABLE: leaks + ENABLE})

    quick, whole = (
        project.arthook("sweep", build, *INSTALLING, "--skip=libsample", *more).json["windows"]
        for more in ([], ["--exhaustive"])
    )

    assert [each["sites"][-1]["target"] for each in quick] == ["java.lang.ref.Reference.get"]
    assert quick[0]["description"] == whole[0]["description"]


@pytest.mark.parametrize(
    ("taken", "options", "status"),
    [
        pytest.param("traced || hooks <= 6", [], 0, id="but is in a new process"),
        pytest.param("traced && hooks <= 16", [], 0, id="nor by later traces"),
        pytest.param("traced && hooks > 3", ["--victim=instance"], 0, id="nor by early traces"),
        pytest.param("traced && traces <= 2", ["--jobs=1"], 0, id="nor by a third process"),
        pytest.param("traced", [], 2, id="but is by every trace"),
    ],
)
def test_a_native_path_that_is_not_reached_again(project, taken, options, status):
    edits = {
        "import java.util.Map;": "import java.util.*;",
        ENABLE: f"""int hooks = HOOKED.size();
        boolean traced = Arrays.toString(new Throwable().getStackTrace()).contains("Tracer");
        System.getProperties().putIfAbsent("born", Long.toString(System.nanoTime()));
        String born = System.getProperty("born"), folder = "/data/local/tmp/traces";
        new java.io.File(folder, traced ? born : "").mkdirs();
        int traces = new java.io.File(folder).list().length;
        Art.spare({taken}); {ENABLE}""",
    }
    spare = "NATIVE(void, spare, jboolean takes) { if (takes) spare = 1; }"
    build = framework(
        "rooted",
        Hooks=edits,
        Art={"private Art() {}": "static native void spare(boolean takes);"},
        methods={"JavaVM* vm;": GLOBALS + spare},
    )

    run = project.arthook("sweep", build, *INSTALLING, *options)

    assert (run.status, "not reached again" in run.stdout) == (status, bool(status)), run
