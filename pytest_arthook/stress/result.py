"""What a scenario found on one build and device."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_arthook.stress.agent import AgentRun
from pytest_arthook.stress.findings import Finding, guard_findings
from pytest_arthook.stress.outcome import Outcome


@dataclass
class Result:
    scenario: str
    findings: list[Finding] = field(default_factory=list)
    # Reasons why the absence of findings proves too little. With any, it is never a pass.
    doubts: list[str] = field(default_factory=list)
    skip_reason: str | None = None
    device_lost: bool = False
    notes: list[str] = field(default_factory=list)
    evidence: dict[str, int | str] = field(default_factory=dict)
    collector: str | None = None
    # The probed sites along each call path, as JSON.
    paths: list[dict[str, Any]] = field(default_factory=list)
    processes: int = 0
    # Saved already, such as a screenshot.
    files: list[Path] = field(default_factory=list)

    def add(self, finding: Finding) -> None:
        """Files an ending under what it says of the build, which may be nothing."""
        ending = finding.ending
        if ending.outcome.is_fault:
            self.findings.append(finding)
        elif ending.outcome is Outcome.SKIPPED:
            self.skip_reason = ending.detail
        elif ending.outcome is not Outcome.PASSED:
            self.device_lost |= ending.outcome is Outcome.DEVICE_LOST
            self.doubts.append(ending.detail)

    def absorb(self, runs: Sequence[AgentRun], *, judge_log: bool = True) -> None:
        """Takes in what the runs' logs show."""
        self.processes += len(runs)
        for run in runs:
            self.collector = self.collector or run.collector
            if run.retries:
                self.evidence["retries"] = int(self.evidence.get("retries", 0)) + run.retries
            lost = f"log lines were lost: {run.lost_log}"
            if run.lost_log and lost not in self.notes:
                self.notes.append(lost)
            for finding in guard_findings(run.log_findings) if judge_log else ():
                if all(finding.method != known.method for known in self.findings):
                    self.findings.append(finding)

    @property
    def outcome(self) -> Outcome:
        if self.findings:
            return self.findings[0].ending.outcome
        if self.device_lost:
            return Outcome.DEVICE_LOST
        if self.doubts:
            return Outcome.INCONCLUSIVE
        return Outcome.PASSED if self.skip_reason is None else Outcome.SKIPPED

    @property
    def detail(self) -> str:
        """One line."""
        if self.findings:
            return self.findings[0].ending.detail
        if self.doubts:
            return self.doubts[0].partition("\n")[0]
        return self.skip_reason or ", ".join(f"{k}={v}" for k, v in self.evidence.items())

    def explain(self) -> str:
        parts = [finding.explain() for finding in self.findings]
        label = Outcome.DEVICE_LOST if self.device_lost else Outcome.INCONCLUSIVE
        parts += [f"{label}: {doubt}" for doubt in self.doubts]
        return "\n\n".join([*(parts or [f"{self.outcome}: {self.detail}"]), *self.notes])

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.scenario,
            "outcome": self.outcome.value,
            "detail": self.detail,
            "findings": [finding.to_json() for finding in self.findings],
            "doubts": self.doubts,
            "notes": self.notes,
            "evidence": self.evidence,
            "collector": self.collector,
            "processes": self.processes,
            "paths": self.paths,
        }
