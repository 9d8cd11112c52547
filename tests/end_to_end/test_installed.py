"""The package as users get it, and beside other plugins."""

import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.support.project import ROOT, SHORT_STRESS_TEST, TIMEOUT_S

SHIPPED = ("pytest_arthook", "device_apps", "pyproject.toml", "README.md", "LICENSE")


def run(*words, **options):
    subprocess.run(list(map(str, words)), check=True, timeout=TIMEOUT_S, **options)


def install(project, *requirements):
    """In a new virtualenv, which borrows this one's libraries but not its link to the checkout."""
    venv = project.path.parent / "a venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    project.python = venv / "bin/python"
    [packages] = venv.glob("lib/*/site-packages")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", packages]
    run(*pip, *requirements)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return packages


@pytest.fixture
def repository(tmp_path):
    copy = tmp_path / "repository"
    copy.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, copy / name)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "copy"]):
        run(*git, *words)
    return copy


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
@pytest.mark.long
def test_installed_outside_the_checkout(project, repository, source):
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", repository / "dist", repository)
        [requirement] = repository.glob("dist/*.whl")
    packages = install(project, requirement)
    project.write("test_it.py", SHORT_STRESS_TEST)
    project.write("conftest.py", "import pytest_arthook; print(pytest_arthook.__file__)")

    builds = [f"--build=sample:{name}" for name in ("repro", "inert", "fixed", "rooted")]
    ended = project.pytest("--device=lab", "-s", *builds)

    assert list(ended.outcomes.values()) == ["crashed", "crashed", "passed", "passed"]
    assert str(packages / "pytest_arthook") in ended.stdout


@pytest.mark.no_lab
def test_a_run_that_does_not_use_it_imports_and_starts_nothing(project):
    project.write(
        "conftest.py",
        """
        import sys

        started = []
        watched = ("subprocess.Popen", "socket.connect")
        sys.addaudithook(lambda event, _: event in watched and started.append(event))

        def pytest_unconfigure():
            assert not started
            assert not {"adbutils", "uiautomator2", "pytest_arthook.plugin.run"} & set(sys.modules)
            assert "pytest_arthook.plugin" in sys.modules
        """,
    )
    project.write("test_it.py", "def test_plain(): assert True")

    ended = project.start(project.python, "-m", "pytest").wait()

    assert ended.status == 0, ended


@pytest.fixture(scope="module")
def playwright_folder(tmp_path_factory):
    """Kept out of this virtualenv, where it would take --device from every other test."""
    folder = tmp_path_factory.mktemp("playwright")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--target", folder]
    run(*pip, "pytest-playwright", f"pytest=={pytest.__version__}")
    return folder


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.xdist_group("playwright")
def test_beside_playwright(project, playwright_folder, order):
    project.env["PYTHONPATH"] = str(playwright_folder)
    project.write(
        "test_it.py",
        """
        def test_ours(device, logcat):
            assert device.api == 29

        def test_ours_alone(device):
            assert device.api == 29

        def test_theirs(device, browser_context_args):
            assert device == "Pixel 5"
            assert browser_context_args["is_mobile"]
        """,
    )
    project.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    plugins = ["pytest_arthook.plugin", "pytest_playwright.pytest_playwright"][::order]
    loading = [f"-p{name}" for name in plugins]

    ended = project.pytest(*loading, "--device=Pixel 5", "--arthook-device=lab")

    assert "3 passed" in ended.stdout, ended
