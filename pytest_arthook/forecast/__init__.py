"""Foretells from an ART's names, and from trials on a lab, whether a build will work on it."""
