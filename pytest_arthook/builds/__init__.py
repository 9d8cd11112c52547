"""Turns a user's source into a probed, dexed build, and stages it on a device."""
