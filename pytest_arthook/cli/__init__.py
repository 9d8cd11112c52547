"""The `arthook` command."""
