"""A seeded campaign of faults of the host and the lab, at random moments of every kind of run.

Each fault meets each job, with a broken and a sound build, twice. CI runs a sample of those.
"""

import json
import random
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import pytest

from tests.campaign.faults import FAULTS
from tests.support.frameworks import framework
from tests.support.host import borrow, own_programs, small_disk
from tests.support.project import EMPTY_STRESS_TEST, wait_until

SHORT_RUN = 6
COMMON = ("--device=lab", "--arthook-stall=3", "--arthook-reconnect=10")
JOBS = {
    "marker": "--build={build} --arthook-known={known}",
    "check": "check {build} --scenario=stack-traces --scenario=shapes --known={known}",
    "sweep": "sweep {build} --victim=static --stage=call --known={known}",
    "compare": "compare {repro} {build} --victim=static --stage=call --calls=2000",
}
REMARKED = {"scenario": "deadlock", "signature": "hung", "method": "deadlock", "why": "ours"}
GREEN = '<testsuites><testsuite><testcase name="old"/></testsuite></testsuites>'
EVERY = list(product(FAULTS, JOBS, ("repro", "rooted"), range(2)))
SAMPLE = random.Random(0).sample(EVERY, SHORT_RUN)


@dataclass
class Trial:
    random: random.Random
    cache: Path
    programs: Path
    disk: object
    run: object = None
    # The run was over before the fault could strike.
    has_missed: bool = False


@pytest.fixture(scope="session")
def usual_seconds():
    return {}


def start(project, job, sample, folder):
    names = {
        "build": framework(sample),
        "repro": framework("repro"),
        "known": folder / "known.json",
    }
    words = [word.format(**names) for word in JOBS[job].split()]
    words += [*COMMON, f"--arthook-junit={folder}/report.xml", f"--arthook-results={folder}"]
    if job == "marker":
        return project.start_pytest(*words)
    is_update = job != "compare" and sample == "rooted"
    return project.start_arthook(*words, *(["--update-known"] if is_update else []))


def findings_in(ended):
    with suppress(OSError, ValueError):
        return [
            x for each in json.loads(ended.report.read_text())["results"] for x in each["findings"]
        ]
    return []


@pytest.mark.parametrize(
    ("fault", "job", "sample", "seed"),
    [pytest.param(*each, marks=() if each in SAMPLE else pytest.mark.slow) for each in EVERY],
)
def test_a_fault_changes_no_verdict(project, own_cache, usual_seconds, fault, job, sample, seed):
    project.write("test_it.py", EMPTY_STRESS_TEST.replace("stress", "stress(calls=2000)"))
    stored = json.dumps({"version": 1, "findings": [REMARKED]})
    if (job, sample) not in usual_seconds:
        project.write("known.json", stored)
        began = time.time()
        assert start(project, job, sample, project.path).wait().status == (sample == "repro")
        usual_seconds[job, sample] = time.time() - began
        borrow(own_cache, since=began)
    project.env["ARTHOOK_CACHE"] = str(own_cache)

    with small_disk(project) as disk:
        chance = random.Random(f"{fault} {job} {sample} {seed}")
        trial = Trial(chance, own_cache, own_programs(project), disk)
        is_on_disk = fault == "project disk full"
        folder, seen = (disk.inside, disk.outside) if is_on_disk else (project.path, project.path)
        if fault == "temporary folder full":
            project.env["TMPDIR"] = str(disk.inside)
        share, trial.has_missed = chance.random(), True
        while trial.has_missed:
            (seen / "known.json").write_text(stored)
            (seen / "report.xml").write_text(GREEN)
            trial.run, began = start(project, job, sample, folder), time.time()
            with suppress(subprocess.TimeoutExpired):
                trial.run.process.wait(share * usual_seconds[job, sample])
            had_begun, trial.has_missed = (
                bool(trial.run.output),
                trial.run.process.poll() is not None,
            )

            if not trial.has_missed:
                FAULTS[fault](trial)

            ended = trial.run.wait()
            if trial.has_missed:
                usual_seconds[job, sample] = 0.9 * min(
                    time.time() - began, usual_seconds[job, sample]
                )
        report, known = ((seen / name).read_text() for name in ("report.xml", "known.json"))

    print(f"campaign: {fault}, {job}, {sample}: exit {ended.status}")
    if sample == "repro":
        assert ended.status != 0, ended
        looks_green = (
            "</testsuites>" in report and "<error" not in report and "<failure" not in report
        )
        assert not (looks_green and had_begun), ended
    elif job == "marker":
        assert findings_in(ended) == [], ended
    else:
        assert ended.status != 1 or not had_begun, ended
    assert json.loads(known)["findings"] == [REMARKED]
    assert "Traceback" not in ended.output or not had_begun, ended
    assert wait_until(lambda: not project.processes(), timeout_s=20)
