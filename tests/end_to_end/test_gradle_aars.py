"""AARs as today's compilers make them. Each is the repro, and its window must be found."""

import pytest

from pytest_arthook.builds.archives import unpack
from pytest_arthook.core.resources import device_app
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_tree, write_jar
from pytest_arthook.toolchain.maven import maven_jars
from tests.support.frameworks import framework, repacked

KOTLIN_VERSION = "1.9.24"
REFRESH = "Art.refresh(target, method);"
MODERN = {
    "11": """
        var names = java.util.List.of("a", "bb");
        Runnable check = () -> { if (!(names + "!").equals("[a, bb]!")) throw new Error(); };
        check.run();
    """,
    "17": """
        record Pair(int left, String right) {}
        Object pair = new Pair(1, switch (arguments.length) { case 0 -> "none"; default -> "b"; });
        if (!(pair instanceof Pair same && same.equals(new Pair(1, "b")))) throw new Error();
    """,
}
KOTLIN = """
    package arthook.sample

    import java.lang.reflect.Member
    import java.lang.reflect.Method

    internal class Backup(private val target: Member, private val method: Method) {
        init {
            Art.moveOutOfHeap(method)
            Art.copy(target, method)
        }

        fun call(receiver: Any?, arguments: Array<Any?>): Any? {
            Art.refresh(target, method)
            return method.invoke(receiver, *arguments)
        }

        companion object {
            @JvmStatic fun start() {}
        }
    }
"""


def with_classes(project, classes):
    """They go in libs/, so that the AAR has more than one jar."""

    def change(entries):
        write_jar(project.path / "new.jar", read_tree(classes, "*.class"))
        entries["libs/rest.jar"] = entries["classes.jar"]
        entries["classes.jar"] = (project.path / "new.jar").read_bytes()

    return repacked(framework("repro"), project.path / "made.aar", change)


def last_site_of_the_window(project, build):
    run = project.arthook(
        "sweep", build, "--device=lab", "--victim=static", "--stage=call", "--json"
    )
    assert run.status == 1, run
    [window] = run.json["windows"]
    assert window["sites"][-1]["target"] == "java.lang.reflect.Method.invoke"
    return window["sites"][-1]


def sample_classes():
    return unpack([framework("repro")]) / "classes.jar"


@pytest.mark.parametrize("release", MODERN)
def test_newer_java(project, release):
    text = device_app("sample/repro/Backup.java").read_text()
    source = project.write("Backup.java", text.replace(REFRESH, MODERN[release] + REFRESH))
    jvm.javac([source], project.path / "out", [sample_classes()], ("--release", release))

    site = last_site_of_the_window(project, with_classes(project, project.path / "out"))

    assert site["file"] == "Backup.java"


@pytest.mark.slow
def test_kotlin(project):
    compiler = maven_jars(f"org.jetbrains.kotlin:kotlin-compiler:{KOTLIN_VERSION}")
    runtime = f"org.jetbrains.kotlin:kotlin-stdlib:{KOTLIN_VERSION}"
    path = f"{sample_classes()}:{maven_jars(runtime)[0]}"
    words = ["-no-stdlib", "-no-reflect", "-cp", path, "-d", project.path / "out"]
    main = "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler"
    jvm.java(compiler, main, [*words, project.write("Backup.kt", KOTLIN)])
    aar = with_classes(project, project.path / "out")

    assert project.arthook("sweep", aar, "--device=lab").refused("kotlin-stdlib:VERSION")
    assert last_site_of_the_window(project, f"{aar},{runtime}")["file"] == "Backup.kt"


def test_shrunk_with_no_line_numbers(project):
    kept = "Art,arthook.sample.Hooks,arthook.sample.Listener,arthook.sample.Hooked*"
    rules = project.write("rules", f"-keep class arthook.sample.{kept} {{ *; }}\n-dontwarn")
    shrunk = project.path / "shrunk.jar"
    words = ["--classfile", "--release", "--lib", jvm.jdk_home(), "--pg-conf", rules]
    words += ["--output", shrunk, sample_classes()]
    jvm.java([jvm.d8_jar()], "com.android.tools.r8.R8", words)
    entries = {"classes.jar": shrunk.read_bytes()}
    aar = repacked(framework("repro"), project.path / "made.aar", lambda old: old.update(entries))

    site = last_site_of_the_window(project, aar)

    assert site["class"] != "arthook.sample.Backup"
    assert site["line"] is None


def test_class_files_from_the_future_are_refused(project):
    jvm.javac([project.write("New.java", "class New {}")], project.path / "out")
    file = project.path / "out/New.class"
    file.write_bytes(file.read_bytes()[:7] + bytes([120]) + file.read_bytes()[8:])

    run = project.arthook("sweep", with_classes(project, file.parent), "--device=lab")

    assert run.refused("major version 120", "targetCompatibility"), run


def test_the_labs_own_library_runs_lambdas(project):
    project.write(
        "Streams.java",
        """
        import java.util.Comparator;
        import java.util.stream.*;

        public class Streams {
            public static void main(String[] words) {
                Stream<String> sorted =
                        Stream.of(words).sorted(Comparator.comparing(String::length));
                System.out.println(sorted.collect(Collectors.joining("<")));
            }
        }
        """,
    )

    run = project.arthook("run", "sample:rooted", "Streams.java", "ccc", "a", "bb", "--device=lab")

    assert run.stdout.startswith("a<bb<ccc\n"), run
