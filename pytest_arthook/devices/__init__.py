"""Everything that goes through adb."""
