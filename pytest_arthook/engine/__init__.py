"""Pauses a workload at every site against every rival, and keeps a record of it.

The planner reads the ledger and gives orders. The executor has the agent carry them out, and what
the agent reports is added to the ledger. Only `catalog` and `executor` know of devices.
"""
