"""Installs the lowest version of each dependency that the package declares."""

import subprocess
import sys
from importlib.metadata import requires

declared = [each for each in requires("pytest-arthook") if "extra ==" not in each]
lowest = [each.replace(">=", "==") for each in declared]
# With the others, so that pip picks versions of those that fit.
others = ["hypothesis", "pytest-rerunfailures"]
subprocess.run(
    [sys.executable, "-m", "pip", "install", "-q", *lowest, *others], check=True, timeout=900
)
