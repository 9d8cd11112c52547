"""What can be checked of the emulators' workflow with no runner."""

import re

import pytest

from tests.support.project import ROOT


@pytest.mark.no_lab
def test_disk_space_is_freed_before_the_emulator_starts_and_the_sdk_is_kept():
    text = (ROOT / ".github/workflows/emulators.yml").read_text()

    removal = re.search(r"sudo rm -rf((?:.*\\\n)*.*)", text.partition("emulator-runner")[0])

    assert removal
    assert "/usr/share/dotnet" in removal[1]
    assert "android" not in removal[1].lower()
