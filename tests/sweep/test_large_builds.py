"""What makes a sweep of a large or unusual framework bearable."""

import json
import shlex

from pytest_arthook.builds.programs import compile_texts
from tests.support.frameworks import framework
from tests.support.project import wait_until
from tests.support.seeded import CURRENT, INVOKE

NARROW = ("--device=lab", "--victim=static", "--stage=call", "--skip=libsample")
DEXER = (
    "package com.android.dx; public class Dexer { public static void work() { Thread.yield(); } }"
)
STUBS = range(32)
STUB = """Object stub{}(Object receiver, Object[] arguments) throws ReflectiveOperationException {{
    Art.refresh(target, method);
    return method.invoke(receiver, arguments);
}}"""


def test_a_wide_window_is_searched_unless_that_is_switched_off(project):
    aar = framework("repro", Backup={INVOKE: "Thread.yield(); " * 11 + INVOKE})

    quick, whole = (
        project.arthook("sweep", aar, *NARROW, "--json", *more).json
        for more in ([], ["--exhaustive"])
    )

    [searched], [armed] = quick["windows"], whole["windows"]
    assert [each["id"] for each in searched["sites"]] == [each["id"] for each in armed["sites"]]
    assert sum(each["passed_over"] for each in searched["sites"]) == 7
    assert not any(each["passed_over"] for each in armed["sites"])
    assert quick["processes"] == whole["processes"] - 7


def test_code_that_is_new_for_each_hook(project):
    cases = "".join(f"case {n}: return stub{n}(receiver, arguments);" for n in STUBS)
    edits = {
        "Art.refresh(target, method);": "",
        INVOKE: f"switch (own) {{ {cases} default: throw new Error(); }}",
        "static void start() {}": "static void start() {} static int made;"
        f"final int own = made++ % {len(STUBS)}; {''.join(map(STUB.format, STUBS))}",
    }

    run = project.arthook("sweep", framework("repro", Backup=edits), *NARROW, "--json")

    [result] = run.json["results"]
    [window] = result["windows"]
    assert (window["method"][:11], result["doubts"]) == ("Backup.stub", [])
    assert project.arthook(*shlex.split(window["replay"])[1:]).status == 1


def test_a_dependency_is_left_out_and_named(project):
    compile_texts([("Dexer.java", DEXER)], project.path / "dx.jar", [])
    reflective = 'Class.forName("com.android.dx.Dexer").getMethod("work").invoke(null);'
    aar = framework("rooted", Hooked={CURRENT: f"{reflective} {CURRENT}"})

    run = project.arthook("sweep", f"{aar},dx.jar", *NARROW, "--json")

    [result] = run.json["results"]
    assert (run.status, "left out com.android.dx, libsample" in result["text"]) == (0, True), run
    assert "Dexer" not in json.dumps(result["paths"])


def test_ctrl_c_gives_the_windows_so_far(project):
    run = project.start_arthook("sweep", "sample:repro", "--device=lab", "--json")
    wait_until(lambda: "found a window" in run.output)

    run.press_ctrl_c()

    ended = run.wait()
    assert (ended.status, ended.json["error"]) == (2, "interrupted")
    assert ended.json["windows"][0]["victim"] == "static"
    assert "not probed, as the run ended first" in ended.json["results"][0]["text"]
