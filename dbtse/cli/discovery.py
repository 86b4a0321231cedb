"""Gathering the commands that a package's modules define."""

import pkgutil
from importlib import import_module

import typer


def add_commands(app: typer.Typer, package: str, only: str = "") -> None:
    """Add each module's `app`. Where a module is named `only`, the others are not loaded."""
    modules = [module.name for module in pkgutil.iter_modules(import_module(package).__path__)]
    for name in [only] if only in modules else modules:
        app.add_typer(import_module(f"{package}.{name}").app)
