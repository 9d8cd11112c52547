"""The commands as typed functions. The command line, the plugin and scripts call these."""
