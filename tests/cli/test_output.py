import os
import subprocess

import pytest

from tests.support.project import TIMEOUT_S


@pytest.mark.parametrize("words", ["lab list", "lab list --json", "--help", "--version"])
def test_a_closed_pipe_is_named(project, words):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        run = subprocess.run(
            [project.python, "-m", "pytest_arthook", *words.split()],
            env=project.env,
            stdout=pipe,
            stderr=subprocess.PIPE,
            text=True,
            timeout=TIMEOUT_S,
        )

    said = "arthook: the pipe that it writes to was closed before all was written\n"
    assert (run.returncode, run.stderr) == (2, said)
