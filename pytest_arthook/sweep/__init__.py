"""Traces the life of a hook, plans the probes, arms them, and finds the windows."""
