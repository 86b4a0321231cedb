"""The reading room, and the reports of `dbtse evaluate`."""
