"""Turns selectors and sources into leased devices, started labs and builds."""
