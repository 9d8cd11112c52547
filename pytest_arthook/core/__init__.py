"""What every package shares: errors, settings, the cache, host processes and extension hooks."""
