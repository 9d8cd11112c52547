"""The GCs in warm calls share a hook, and each fault is still put down to its own site."""

import shlex

from tests.support.frameworks import framework
from tests.support.seeded import INVOKE, guarded_only

WORDS = ("--device=lab", "--victim=static", "--stage=call", "--skip=libsample", "--json")
FIELD = "private final Method method;"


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
    build = guarded_only("++calls < 50", "int calls;")

    [window] = project.arthook("sweep", build, *WORDS).json["windows"]

    assert window["method"] == "Backup.call"
    assert "--site warm-call:" in window["replay"]
    assert project.arthook(*shlex.split(window["replay"])[1:]).status == 1
