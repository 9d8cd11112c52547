"""The scenarios of `arthook check`, as tests."""
