"""What a user's JUnit tests cost: plain beside JUnit alone, and under a GC as they grow."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Figure, arthook, medians, ratio
from pytest_arthook.api.session import open_target
from pytest_arthook.builds.build import Probes
from pytest_arthook.builds.junit_suite import compile_tests
from pytest_arthook.builds.programs import agent_program
from pytest_arthook.builds.staging import stage_file, stage_folder
from pytest_arthook.users_code.junit import JUnitRun
from pytest_arthook.users_code.request import Request

BUILD = "sample:rooted"
_CLASS = """
import arthook.sample.*;
public class Many implements Listener {
    public void before(Object receiver, Object[] arguments) {}
    public Object after(Object result) { return (Integer) result + 1; }
    %s
}
"""
_TEST = """
    static int own{number}(int x) {{ return x; }}
    @org.junit.Test public void test{number}() throws Exception {{
        Hooks.start();
        Hooks.hook(Many.class.getDeclaredMethod("own{number}", int.class), this);
        for (int x = 0; x < {calls}; x++) org.junit.Assert.assertEquals(x + 1, own{number}(x));
        {more}
    }}
"""


def plain_tests(scratch: Path) -> Iterator[Figure]:
    def ours() -> None:
        run = JUnitRun(target, [tests], Request(()))
        assert all(run.result(name, lambda: target).evidence for name in run.run_plain())

    def by_hand() -> None:
        assert "OK (100 tests)" in target.device.shell(command).stdout

    tests = _tests(scratch, count=100)
    whole = partial(arthook, "test", BUILD, tests, "--device=lab", "--rival=none")
    whole()
    with open_target("lab", BUILD) as target:
        device, build = target.device, target.framework.without_adapter()
        program = compile_tests([tests], build)
        programs = (agent_program(), *program.needs, program.dexed(build, Probes.NONE))
        jars = (*(each.jar for each in programs), build.jar(Probes.NONE))
        command = (
            f"CLASSPATH={':'.join(stage_file(device, jar) for jar in jars)} "
            f"LD_LIBRARY_PATH={stage_folder(device, build.libraries(target.abi))} "
            "app_process / org.junit.runner.JUnitCore Many"
        )
        ours_s, theirs_s, whole_s = medians(ours, by_hand, whole, rounds=7)
    yield ratio("100 tests with `--rival none` / JUnit by hand, on one lab", ours_s, theirs_s, 1.5)
    yield ratio("the same as a whole command, which starts Python and a lab", whole_s, theirs_s)


def raced_tests(scratch: Path) -> Iterator[Figure]:
    def run(tests: Path) -> str:
        return arthook("test", BUILD, tests, "--device=lab", "--skip=libsample", "--json")

    one, ten = _tests(scratch), _tests(scratch, count=10)
    few, many = _tests(scratch, sites=100), _tests(scratch, sites=1000)
    for each in (one, ten, few, many):
        run(each)
    one_s, ten_s, few_s, many_s = medians(
        *(partial(run, x) for x in (one, ten, few, many)), rounds=1
    )
    yield ratio("ten tests against a GC / one", ten_s, one_s, 10)
    yield ratio("a test with 1,000 more sites / with 100", many_s, few_s, 10)
    said = run(_tests(scratch, calls=200_000))
    probes = json.loads(said[said.index("{") :])["results"][0]["evidence"]["probes_armed"]
    yield Figure("probes for a test's loop", "of 200,000 hooked calls", probes, 1000)


def _tests(scratch: Path, *, count: int = 1, sites: int = 0, calls: int = 1) -> Path:
    folder, more = scratch / f"{count}-{sites}-{calls}", "Math.abs(1);\n" * sites
    folder.mkdir()
    tests = (_TEST.format(number=number, calls=calls, more=more) for number in range(count))
    (folder / "Many.java").write_text(_CLASS % "".join(tests), encoding="utf-8")
    return folder
