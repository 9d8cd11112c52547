"""The pytest plugin.

What is listed here loads on every pytest run, so it imports nothing else of ours until an option or
a test asks for a device or a build.
"""

pytest_plugins = [f"{__name__}.{module}" for module in ("options", "fixtures", "waking")]
