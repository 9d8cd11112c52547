"""Tests and builds in the forms in which people have them."""

import pytest

from pytest_arthook import run_tests
from pytest_arthook.api.sources import any_build
from pytest_arthook.builds import archives, dex_parts
from pytest_arthook.builds.archives import unpack
from pytest_arthook.builds.build import Build, Probes
from pytest_arthook.builds.junit_suite import JUNIT
from pytest_arthook.rig.registry import load_registry
from pytest_arthook.toolchain import jvm
from pytest_arthook.toolchain.jars import read_jar, read_tree, write_jar
from pytest_arthook.toolchain.maven import maven_jars
from tests.support.frameworks import framework
from tests.support.junit import EXAMPLE, IN_JAVA, LAB, outcomes, results

RACE = """
    public class Two {
        public static void main(String[] words) {
            Runnable second = () -> System.out.print(2);
            arthook.Race.run(() -> System.out.print(1), second);
            arthook.Race.run(() -> Thread.sleep(1), () -> System.out.print(3));
        }
    }
"""
ANDROID = """
    import static org.junit.Assert.*;
    import android.content.Context;
    import android.net.Uri;
    import android.os.Bundle;
    import org.junit.Test;

    public class Android {
        static void names(Context context, android.view.View view) {}

        @Test public void plainJava() {
            assertEquals("b c", Uri.parse("https://example.org/?a=b%20c").getQueryParameter("a"));
            Bundle bundle = new Bundle();
            bundle.putInt("a", 1);
            assertEquals(1, new Bundle(bundle).getInt("a"));
            assertTrue(android.text.TextUtils.isEmpty(""));
        }
        @Test public void nativeCode() { android.os.Parcel.obtain(); }
        @Test public void service() { android.os.ServiceManager.getService("package"); }
        @Test public void context() { androidx.test.InstrumentationRegistry.getTargetContext(); }
        @Test public void wrong() { assertNull(Uri.parse("a:b").getScheme()); }
    }
"""


def as_apk(project, sample):
    folder = unpack([framework(sample)])
    jvm.dex_jar([folder / "classes.jar"], project.path / "dex.jar", [])
    library = (folder / "jni/x86_64/libsample.so").read_bytes()
    entries = {"AndroidManifest.xml": b"", "lib/x86_64/libsample.so": library}
    write_jar(project.path / "module.apk", entries | read_jar(project.path / "dex.jar"))
    return "module.apk"


def test_a_jar_of_tests_on_a_build_that_is_an_apk(project):
    needs = [unpack([framework("repro")]) / "classes.jar", *maven_jars(JUNIT)]
    jvm.javac(EXAMPLE.glob("*.java"), project.path / "out/classes", needs)
    entries = read_jar(needs[1]) | read_tree(project.path / "out/classes")
    # Its other class is in a folder, below the one that is named.
    (project.path / "out/classes/org/example/HookTest.class").unlink()
    del entries["org/example/HookTest$1.class"]
    write_jar(project.path / "out/tests.jar", entries)

    run = project.arthook("test", as_apk(project, "repro"), "out", LAB, IN_JAVA, "--json")

    [finding] = run.json["results"][0]["findings"]
    assert finding["title"].startswith("Backup.call (Backup.java:22): a GC here"), run


@pytest.mark.no_lab
def test_a_dex_part_runs_as_it_ships_and_says_where_no_probe_went(project, monkeypatch):
    def failing_in_backup(part, dexes):
        return dex_parts.translate(part, dexes)[0], {"arthook/sample/Backup.class"}

    monkeypatch.setattr(archives, "translate", failing_in_backup)
    dex = read_jar(project.path / as_apk(project, "inert"))["classes.dex"]
    (project.path / "classes.dex").write_bytes(dex)

    build = Build(any_build(project.path / "classes.dex"), load_registry()).without_adapter()

    assert dex in read_jar(build.jar(Probes.NONE)).values()
    assert build.unprobed_classes(Probes.GC) == ["arthook.sample.Backup"]
    probed = {site.class_name.rpartition(".")[2] for site in build.sites_of(Probes.GC)}
    assert "Hooked" in probed
    assert "Backup" not in probed


@pytest.mark.parametrize(("skip", "passes"), [("org.obscure.*", True), ("org.obs", False)])
def test_a_plain_run_doubts_unprobed_dex_unless_it_is_skipped(project, monkeypatch, skip, passes):
    monkeypatch.chdir(project.path)
    monkeypatch.setattr(Build, "unprobed_classes", lambda *_: ["org.obscure.Bridge"])

    report = run_tests("sample:rooted", [EXAMPLE], rivals=["none"], skip=[skip], devices=["lab"])

    assert (bool(report), report.findings) == (passes, [])


@pytest.mark.no_lab
def test_the_jar_for_gradle_runs_the_two_in_turn(project):
    notes = project.write("notes.jar", "mine")

    assert project.arthook("jar", "notes.jar").refused("is not replaced")
    assert [project.arthook("jar", "libs/race.jar").status for _ in "ab"] == [0, 0]

    needs = [project.path / "libs/race.jar", project.path / "classes"]
    jvm.javac([project.write("Two.java", RACE)], needs[1], needs)
    assert (jvm.java(needs, "Two", []), notes.read_text()) == ("123", "mine")


@pytest.mark.parametrize(
    "device",
    [
        pytest.param("lab", marks=pytest.mark.slow),
        pytest.param("lab:art14", marks=pytest.mark.art14),
    ],
)
def test_androids_own_classes(project, device):
    project.write("Android.java", ANDROID)

    words = ("Android.java", f"--device={device}", "--rival=none", "--json")
    run = project.arthook("test", "sample:rooted", *words)

    assert {name.partition("#")[2]: each for name, each in outcomes(run).items()} == {
        "plainJava": "passed",
        "nativeCode": "error",
        "service": "error",
        "context": "inconclusive",
        "wrong": "threw",
    }, run
    assert (
        "lacks the native method android.os.Parcel" in results(run)["Android#nativeCode"]["detail"]
    )


def test_a_victim_that_uses_the_build_still_has_its_control(project):
    victim = (EXAMPLE.parent / "extending/TextVictim.java").read_text()
    uses = "static Object kind = arthook.sample.Listener.class;\n@Override"
    project.write("TextVictim.java", victim.replace("@Override", uses, 1))
    project.write(
        "plugin.py",
        """
        from pathlib import Path
        from pytest_arthook import Victim

        def arthook_victims():
            return [Victim("text", Path("TextVictim.java"))]
        """,
    )

    words = ("--plugin=plugin.py", "--victim=text", "--stage=call", IN_JAVA, LAB)
    run = project.arthook("sweep", "sample:repro", *words)

    assert run.status == 1, run
    assert "control: a run with no hook survived" in run.stdout
