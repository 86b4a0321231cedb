"""The plain data that the layers pass to one another."""
