"""Exact statistics for faults that only chance brings out."""

from math import comb

CONFIDENCE = 0.95


def highest_fault_rate(clean_runs: int) -> float:
    """The Clopper-Pearson upper bound on the fault rate, when no run of these faulted."""
    return float(1 - (1 - CONFIDENCE) ** (1 / clean_runs))


def chance_of_no_difference(repro_faults: int, runs: int) -> float:
    """Fisher's one-sided p: that two equal builds, run this often, put every fault on the repro."""
    return comb(runs, repro_faults) / comb(2 * runs, repro_faults)
