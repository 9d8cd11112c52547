"""Installs the APK of a test, and fails the test if that app crashed or hung."""

from collections.abc import Iterator
from contextlib import contextmanager

from pytest_arthook.builds.apk import Apk
from pytest_arthook.core.errors import UsageError
from pytest_arthook.devices.app import App, installed
from pytest_arthook.plugin.trial import Trial
from pytest_arthook.reports.attachments import new_folder
from pytest_arthook.results.judge import Expectation
from pytest_arthook.scenarios.app_faults import app_faults


@contextmanager
def installed_app(trial: Trial) -> Iterator[App]:
    if not isinstance(trial.build, Apk):
        raise UsageError("the app fixture needs an APK: --build app.apk")
    with installed(
        trial.device, trial.build.path, trial.build.package, trial.build.activity
    ) as trial.app:
        trial.app.launch()
        yield trial.app


def look_at_app(trial: Trial, app: App, *, body_failed: bool) -> None:
    rig = trial.rig
    folder = new_folder(trial.subject, rig.settings.results)
    result = app_faults(app, trial.log, rig.rules, rig.symbols, folder, body_failed=body_failed)
    if result.findings or not body_failed:
        trial.require_pass(result.scenario, lambda: result)
    else:
        trial.keep(result, Expectation())
