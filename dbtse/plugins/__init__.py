"""The plugin registry, and the built-in estimators and matchers."""
