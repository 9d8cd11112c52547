"""Reads, explains and groups Android crashes. Nothing here talks to a device."""
