"""What every room shares: errors, settings, the cache, host processes and extension hooks."""
