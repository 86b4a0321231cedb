"""One use case a module. These functions own the transactions."""
