"""Pure: outcomes, findings, known findings, and the one judge. Nothing here runs anything."""
