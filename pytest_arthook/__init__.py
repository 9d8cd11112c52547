"""Regression tests for Android ART hook frameworks."""
