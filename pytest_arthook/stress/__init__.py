"""Provokes a build on a device and grades what happens."""
