"""Assembles and starts a device with no hardware."""
