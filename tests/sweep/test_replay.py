"""A replay line on other content finds the same place again, or gives no answer."""

import shlex

import pytest

from tests.support.frameworks import framework
from tests.support.seeded import INVOKE, SEEDED

WORDS = ("--device=lab", "--victim=static", "--stage=call", "--json")
ABOVE = {"method = slot;": "Thread.yield(); Thread.yield(); method = slot;"}
PADDING = {"JavaVM* vm;": 'JavaVM* vm; void padding(void) { __asm__(".space 400"); }'}


def replayed(project, window, build):
    command, _, *words = shlex.split(window["replay"])[1:]
    return project.arthook(command, build, *words, "--json")


def test_a_java_site(project):
    [window] = project.arthook("sweep", "sample:repro", *WORDS, "--skip=libsample").json["windows"]
    rewritten = {INVOKE: f"if (receiver == this) {INVOKE} {INVOKE}"}

    edited, changed = (
        replayed(project, window, framework("repro", Backup=each)) for each in (ABOVE, rewritten)
    )
    mended = replayed(project, window, "sample:rooted")

    [site] = edited.json["windows"][0]["sites"]
    assert (edited.status, site["id"]) == (1, window["sites"][0]["id"] + 2)
    assert (changed.status, "does not have the place" in changed.output) == (2, True), changed
    assert mended.status == 0, mended


def test_a_native_site(project):
    seeded = SEEDED["a GC between a load and a store"]
    [window] = project.arthook("sweep", seeded.aar, *WORDS).json["windows"]

    run = replayed(project, window, framework("rooted", **seeded.edits, methods=PADDING))

    assert (run.status, "does not have the place" in run.output) == (2, True), run


@pytest.mark.parametrize(("edits", "status"), [({}, 1), ({"Backup": ABOVE}, 2)])
def test_a_site_with_no_mark_can_fail_but_not_pass(project, edits, status):
    run = project.arthook("sweep", framework("repro", **edits), *WORDS, "--site=call:5:1")

    assert (run.status, "with no @MARK" in run.stdout) == (status, status == 2), run
