"""Typed results as JSON, JUnit, an HTML page and lines for the terminal."""
