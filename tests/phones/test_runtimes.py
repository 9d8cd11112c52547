"""Which runtime a phone starts for us, and what it can load there."""

import pytest

from pytest_arthook.agent.runner import launch_agent
from pytest_arthook.api.session import open_target
from tests.peer.profiles import PROFILES
from tests.support.frameworks import framework, repacked

PLUGIN = """
    from pathlib import Path
    from pytest_arthook import Scenario

    def arthook_scenarios():
        return [Scenario("narrow", Path("Narrow.java"), has_control=True)]
"""
FAILS_ON_32_BIT = """
    public class Narrow implements arthook.Scenario {
        public void run(arthook.Context context) {
            if (System.getProperty("peer.bits").equals("32")) throw new Error("the runtime's");
        }
    }
"""
LOADS = """
    public class Loads {
        public static void main(String[] words) { System.loadLibrary("log"); }
    }
"""


def only_32_bit(entries):
    entries["jni/x86/libsample.so"] = entries.pop("jni/x86_64/libsample.so")


def with_its_own_zlib(entries):
    entries["jni/x86_64/libz.so"] = entries["jni/x86_64/libsample.so"]


@pytest.mark.parametrize("mode", ["shell", pytest.param("app", marks=pytest.mark.slow)])
def test_a_fault_of_the_32_bit_runtime_is_not_the_builds(project, peer, mode):
    peer.attach(PROFILES[28], "1A2B")
    project.write("plugin.py", PLUGIN)
    project.write("Narrow.java", FAILS_ON_32_BIT)
    aar = repacked(framework("rooted"), project.path / "narrow.aar", only_32_bit)

    run = project.arthook("check", aar, "--plugin=plugin.py", "--scenario=narrow", f"--mode={mode}")

    assert run.status == 2, run
    assert "the control run, with no hook, failed too" in run.stdout


@pytest.mark.parametrize(
    ("api", "change"),
    [(33, with_its_own_zlib), pytest.param(23, lambda entries: None, marks=pytest.mark.slow)],
)
def test_the_builds_libraries_hide_none_of_the_systems(project, peer, api, change):
    peer.attach(PROFILES[api], "1A2B")
    project.write("Loads.java", LOADS)
    aar = repacked(framework("rooted"), project.path / "own.aar", change)

    run = project.arthook("run", aar, "Loads.java")

    assert run.status == 0, run


def test_static_destructors_do_not_run_under_live_threads():
    """Up to Android 10, app_process gives ART an exit hook that calls `exit`, which runs them.

    The lab leaves ART's own, `_exit`. Without that one, its `halt` calls `exit` too.
    """
    doomed = """
        int __cxa_atexit(void (*)(void*), void*, void*);
        int dladdr(void*, void*);
        static void destroy(void* nothing) { *(volatile int*)16 = 0; }
        __attribute__((constructor)) static void construct(void) {
          __cxa_atexit(destroy, 0, 0);
          void** runtime = *(void***)art_symbol("_ZN3art7Runtime9instance_E");
          for (void** word = runtime; word < runtime + 160; word++) {
            struct { const char *file, *base, *name, *start; } found;
            if (!dladdr(*word, &found) || !found.name) continue;
            if (!strcmp(found.name, "_exit") || !strcmp(found.name, "_Exit")) { *word = 0; return; }
          }
          __builtin_trap();
        }
    """
    aar = framework("rooted", methods={"JavaVM* vm;": f"{doomed}JavaVM* vm;"})
    settings = {"victims": "arthook.victims.StaticVictim", "calls": 10, "threads": 1, "hammer": 0}

    with open_target("lab", str(aar)) as target:
        ending = launch_agent(target, "arthook.stress.HammerPhase", settings).ending

    assert ending.outcome == "passed", ending
