"""The built-in tests that `arthook check` runs."""
