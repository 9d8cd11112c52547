"""One module for each kind of report file, as `reports.files.Format` describes it."""
