"""The GCs in warm calls share a hook, and each fault is still put down to its own site."""

import shlex

from tests.support.frameworks import framework

WORDS = ("--device=lab", "--victim=static", "--stage=call", "--skip=libsample", "--json")
FIELD = "private final Method method;"
INVOKE = "return method.invoke(receiver, arguments);"
HOLD, RELEASE = "CallGuard.GUARD.hold();", "CallGuard.GUARD.release();"


def test_a_hook_is_not_warmed_again_for_each_site(project):
    limit = 'if (++calls > 8000) throw new Error("warmed too often");'
    edits = {
        FIELD: f"{FIELD} static int calls;",
        INVOKE: limit + "Integer.signum(0);" * 40 + INVOKE,
    }

    run = project.arthook("sweep", framework("rooted", Backup=edits), *WORDS)

    assert run.status == 0, run
    assert run.json["results"][0]["evidence"]["probes_moved"] > 4 * 40


def test_a_window_of_warm_calls_alone_has_its_place_and_replays(project):
    edits = {
        FIELD: f"{FIELD} int calls;",
        HOLD: f"boolean cold = ++calls < 50; if (cold) {HOLD}",
        RELEASE: f"if (cold) {RELEASE}",
    }

    [window] = project.arthook("sweep", framework("fixed", Backup=edits), *WORDS).json["windows"]

    assert window["method"] == "Backup.call"
    assert "--site warm-call:" in window["replay"]
    assert project.arthook(*shlex.split(window["replay"])[1:]).status == 1
