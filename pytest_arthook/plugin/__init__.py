"""The pytest plugin.

What is listed here loads on every pytest run, so it imports nothing else of ours until a test
asks for a device or a build.
"""

pytest_plugins = ["pytest_arthook.plugin.options", "pytest_arthook.plugin.fixtures"]
