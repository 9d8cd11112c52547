"""Results as files: JUnit per device and one HTML page."""
