from pathlib import Path

import pytest

from pytest_arthook.core import tools
from pytest_arthook.core.errors import ToolError
from tests.support.project import wait_until


def test_a_program_past_its_deadline_ends_with_its_children(tmp_path):
    with pytest.raises(ToolError, match="did not finish within"):
        tools.run(["sh", "-c", "sleep 99 & echo $! > pid; wait"], timeout_s=1, cwd=tmp_path)

    child = Path("/proc", (tmp_path / "pid").read_text().strip(), "cwd")
    assert wait_until(lambda: not child.exists(), timeout_s=10)


def test_a_failure_quotes_the_output():
    with pytest.raises(tools.ToolFailed, match="sh exited with 3:\nno room"):
        tools.run(["sh", "-c", "echo no room >&2; exit 3"], timeout_s=10)
