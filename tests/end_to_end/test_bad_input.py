"""Each mistake gets a short message that names its cause, and no test passes."""

import pytest

from pytest_arthook.builds.programs import agent_program
from pytest_arthook.toolchain.jars import write_jar
from tests.support.frameworks import framework, repacked, without
from tests.support.project import EMPTY_STRESS_TEST


@pytest.fixture
def files(project):
    project.write("test_it.py", EMPTY_STRESS_TEST)
    project.write("text.aar", "<html>404</html>")
    repacked(framework("fixed"), project.path / "arm.aar", without("jni/x86_64"))
    write_jar(project.path / "other.aar", {"classes.jar": agent_program().classes.read_bytes()})


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--build=text.aar", "text.aar is not an AAR"),
        ("--build=arm.aar", "no library for lab's ABI (x86_64)"),
        ("--build=other.aar", "holds no hook framework"),
        ("--build=other.aar --pyargs pytest_arthook.suite", "holds no hook framework"),
        ("--build=gone.aar", "there is no file gone.aar"),
        ("--build=sample:fixd", "there is no sample:fixd"),
        ("--build=sample:fixed[mode=inline]", "has no option 'mode'"),
        ("", "it needs a build"),
        ("--build=sample:fixed --device=lab:art99", "there is no lab"),
        ("--build=sample:fixed --arthook-mode=app", "cannot install apps"),
        ("--build=sample:fixed --arthook-known=gone.json", "there is no"),
        ("--build=sample:fixed --arthook-symbols=gone", "no folder of symbols"),
        ("--build=text.aar -n 2", "text.aar is not an AAR"),
    ],
)
def test_option(project, words, said):
    run = project.pytest("--device=lab", *words.split())

    assert run.refused(said), run
    assert "passed" not in run.stdout


@pytest.mark.parametrize(
    ("marker", "said"),
    [
        ("moving_gc_stress(cals=5)", "it takes calls, threads"),
        ("interleave(rival='gc')", "there is no rival 'gc'"),
        ("interleave(victim='x')", "there is no victim 'x'"),
        ("moving_gc_stress(threads=0)", "threads must be a whole number"),
        ("moving_gc_stress(victim='x')", "there is no victim 'x'"),
        ("moving_gc_stress\n    @pytest.mark.reproduces('old')", "names no build"),
    ],
)
def test_marker(project, marker, said):
    project.write("test_it.py", EMPTY_STRESS_TEST.replace("moving_gc_stress", marker))

    assert project.pytest("--device=lab", "--build=sample:fixed").refused(said)


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("check text.aar", "is not an AAR"),
        ("check sample:fixed --scenario nope", "there is no scenario 'nope'"),
        ("compare sample:repro text.aar", "is not an AAR"),
        ("sweep sample:repro --site nonsense", "is no site of this build"),
        ("sweep sample:repro --update-known", "needs --known"),
        ("sweep sample:repro --site call:5:1 --known k.json", "cannot go with --known"),
        ("sweep sample:repro --bogus", "No such option"),
        ("sweep sample:repro --rival nobody", "there is no rival 'nobody'"),
        ("sweep sample:repro --stage middle", "there is no stage 'middle'"),
        ("sweep sample:repro --site call:5:0", "is no site of this build"),
        ("sweep sample:repro --site call:5:1 --rival all", "--site takes one rival"),
        ("sweep sample:repro --victim nobody", "there is no victim 'nobody'"),
        ("run sample:fixed Gone.java", "cannot read"),
        ("hammer sample:fixed --calls 0", "calls must be"),
    ],
)
def test_command(project, words, said):
    run = project.arthook(*words.split(), "--device=lab", "--json")

    assert run.refused(said), run
    assert run.json["error"]


def test_an_import_that_the_lab_lacks_is_the_labs_error(project):
    project.write("test_it.py", EMPTY_STRESS_TEST)
    needy = "void AAsset_close(void); void close_it(void) { AAsset_close(); }\nJavaVM* vm;"

    aar = framework("rooted", methods={"JavaVM* vm;": needy})
    run = project.pytest("--device=lab", f"--build={aar}")

    assert "lab lacks AAsset_close, which libsample.so imports" in run.stdout
    assert list(run.outcomes.values()) == ["error"]
