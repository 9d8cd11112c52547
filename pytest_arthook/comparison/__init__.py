"""Says whether one build is a fix of another."""
