"""What `check` and the markers put a build through, one file each."""
