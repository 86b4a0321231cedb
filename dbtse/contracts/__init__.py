"""The protocols that plugins implement, and the tools that they are handed."""
