"""Launches the agent, our Java program on the device, and says how it ended."""
