"""Results as a terminal report, an HTML page and CSV."""
