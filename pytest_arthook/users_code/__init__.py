"""A user's JUnit tests and mains, as workloads of the engine."""
