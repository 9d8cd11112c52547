"""Prints the figures as a Markdown table. Exits with 1 if a target is missed."""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks import (
    generated,
    growth,
    jobs,
    labs,
    probes,
    pytest_runs,
    released,
    symbols,
    users_tests,
    verdicts,
)
from pytest_arthook.core.errors import ArthookError

PARTS = {
    part.__name__: part
    for part in (
        *(verdicts.compare, verdicts.further_tests, verdicts.hammer),
        *(growth.classes, growth.calls, growth.triage),
        *(
            pytest_runs.unused,
            pytest_runs.rack,
            verdicts.pine,
            verdicts.pine_window,
            verdicts.pine_default,
            probes.window,
            probes.blocked,
            probes.probe,
            probes.sites,
            jobs.two_labs,
            jobs.counts,
            labs.boot_image,
            generated.generated_cases,
            released.sample_check,
            released.wider_check,
            released.lsplant_check,
            released.deadlock,
            symbols.read_libart,
            symbols.trials,
            users_tests.plain_tests,
            users_tests.raced_tests,
        ),
    )
}


def main(names: list[str]) -> int:
    if unknown := set(names) - set(PARTS):
        raise SystemExit(f"there is no part {min(unknown)!r}; there are: {', '.join(PARTS)}")
    # Else the package is compiled on every run, which an installed one is not.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print("| What | Measured | Result | At most |\n|---|---|---|---|")
    all_met = True
    for name in names or PARTS:
        try:
            with tempfile.TemporaryDirectory() as scratch:
                for figure in PARTS[name](Path(scratch)):
                    print(figure, flush=True)
                    all_met &= figure.is_met
        except ArthookError as error:
            print(f"{name} was not measured: {error}", file=sys.stderr)
            all_met = False
    return int(not all_met)


sys.exit(main(sys.argv[1:]))
