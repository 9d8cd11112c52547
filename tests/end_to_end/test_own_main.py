"""A main runs against any build."""

import math
import re

import pytest

from pytest_arthook.core.errors import UsageError
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_tree, write_jar
from pytest_arthook.users_code.request import Request

LAB = "--device=lab"
MAIN = "public class Main { public static void main(String[] w) { System.out.println(%s); } }"


@pytest.mark.parametrize(
    "name", ["org.example.Hooks", "arthook.sample.Hooks"], ids=["none", "misfit"]
)
def test_whichever_adapter_there_is_for_it(project, name):
    package = name.rpartition(".")[0]
    source = f"package {package}; public class Hooks {{ public static int answer = 42; }}"
    jvm.javac([project.write("Hooks.java", source)], project.path / "classes")
    write_jar(project.path / "mine.jar", read_tree(project.path / "classes"))
    project.write("Main.java", MAIN % f"{name}.answer")
    project.write("test_it.py", "def test_it(run_main): assert run_main('Main.java') == '42\\n'")

    command = project.arthook("run", "mine.jar", "Main.java", LAB)
    test = project.pytest("--build=mine.jar", LAB)

    assert (command.status, command.stdout[:3]) == (0, "42\n"), command
    assert list(test.outcomes.values()) == ["passed"], test


def test_the_last_line_names_the_first_error_in_its_java(project):
    project.write("Main.java", MAIN % "missing" + "\nclass More { int a = b; int c = d; }" * 9)

    run = project.arthook("run", "sample:rooted", "Main.java", LAB)

    assert run.status == 2
    assert re.search(r"Main\.java:\d: error: \w", run.stderr.splitlines()[-1]), run


@pytest.mark.parametrize("timeout", [0, math.inf, math.nan])
@pytest.mark.no_lab
def test_a_timeout_that_is_no_time(timeout):
    with pytest.raises(UsageError, match="the timeout must be"):
        Request((), timeout_s=timeout)
