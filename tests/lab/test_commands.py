"""`arthook lab`, and what is said where a lab cannot be had."""

import shutil

import pytest


def built(project):
    labs = project.arthook("lab", "list", "--json").json["labs"]
    return [each["name"] for each in labs if each["built"]]


@pytest.mark.long
def test_export_import_and_remove(project):
    assert project.arthook("lab", "export", "lab", "my lab.tar.gz").status == 0
    project.env["ARTHOOK_CACHE"] = str(project.path / "another cache")
    whole = (project.path / "my lab.tar.gz").read_bytes()
    (project.path / "cut.tar.gz").write_bytes(whole[: len(whole) // 9])

    assert project.arthook("lab", "import", "cut.tar.gz").refused("no whole export")
    assert built(project) == []
    assert project.arthook("lab", "import", "my lab.tar.gz").status == 0
    assert built(project) == ["lab"]
    [core] = (project.path / "another cache").glob("labs/*/system/framework/core.jar")
    whole_core = core.read_bytes()
    core.write_bytes(whole_core[:1000])
    again = project.arthook("lab", "import", "my lab.tar.gz")
    assert ("core.jar has been changed" in again.stderr, core.read_bytes() == whole_core) == (
        True,
        True,
    )
    project.write("test_it.py", "def test_it(device): assert device.getprop('ro.serialno')")
    run = project.pytest("--device=lab")
    assert (run.status, "assembling" in run.output) == (0, False)
    assert project.arthook("lab", "remove", "lab").status == 0
    assert built(project) == []


def test_a_missing_package_is_named(project):
    project.env["PATH"] = str(project.path)

    assert project.arthook("lab", "build").refused("sudo apt-get install bubblewrap")


@pytest.mark.parametrize("verb", ["start", "build"])
def test_a_ban_on_user_namespaces_gets_its_remedy(project, verb):
    if verb == "build":
        project.env["ARTHOOK_CACHE"] = str(project.path / "empty cache")
    banned = [shutil.which("bwrap"), "--unshare-user", "--disable-userns", "--dev-bind", "/", "/"]

    run = project.start(*banned, project.python, "-m", "pytest_arthook", "lab", verb).wait()

    assert run.refused("needs user namespaces", "sysctl"), run
