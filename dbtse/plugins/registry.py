"""Finding plugins by their entry points. Only the chosen one is ever imported."""

import dataclasses
import json
import types
import typing
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal, NamedTuple

from dbtse.errors import DbtseError, InputError, PluginError

Kind = Literal["reader", "analyzer", "estimator", "matcher"]
KINDS: tuple[Kind, ...] = typing.get_args(Kind)


class Plugin(NamedTuple):
    kind: str
    name: str
    package: str
    version: str
    description: str


@cache
def _entries(kind: Kind) -> dict[str, EntryPoint]:
    """A built-in keeps its name against any other package."""
    found = sorted(entry_points(group=f"dbtse.{kind}s"), key=lambda entry: entry.module.startswith("dbtse."))
    return {entry.name: entry for entry in found}


def names(kind: Kind) -> list[str]:
    return sorted(_entries(kind))


def _entry(kind: Kind, name: str) -> EntryPoint:
    if name not in _entries(kind):
        raise PluginError(f"there is no {kind} named {name!r}. Choose from: {', '.join(names(kind))}")
    return _entries(kind)[name]


def provider(kind: Kind, name: str) -> tuple[str, str]:
    """The package that the plugin comes from, and its version."""
    package = _entry(kind, name).dist
    return (package.name, package.version) if package else ("", "")


def load(kind: Kind, name: str) -> Any:
    entry = _entry(kind, name)
    try:
        return entry.load()
    except DbtseError:
        raise
    except (Exception, SystemExit) as error:
        raise PluginError(f"the {kind} {name!r} cannot be loaded: {type(error).__name__}: {error}") from error


@contextmanager
def blamed(kind: Kind, name: str) -> Iterator[None]:
    """Report a crash in another package's plugin as that plugin's."""
    try:
        yield
    except Exception as error:
        if isinstance(error, DbtseError) or _entry(kind, name).module.startswith("dbtse."):
            raise
        raise PluginError(f"the {kind} {name!r} failed: {type(error).__name__}: {error}") from error


def create(kind: Kind, name: str, options: Mapping[str, Any] | None = None) -> Any:
    """An instance. Options are dataclass fields: text is converted to their types, and None is skipped."""
    plugin = load(kind, name)
    fields = [field.name for field in dataclasses.fields(plugin)] if dataclasses.is_dataclass(plugin) else []
    given = {key.replace("-", "_"): value for key, value in (options or {}).items() if value is not None}
    for key in given.keys() - set(fields):
        takes = ", ".join(fields).replace("_", "-") or "none"
        raise InputError(f"{name} has no option {key.replace('_', '-')!r}. Its options: {takes}")
    with blamed(kind, name):
        hints = typing.get_type_hints(plugin) if given else {}
        return plugin(**{key: _converted(key, value, hints[key]) for key, value in given.items()})


def parameters(plugin: Any) -> dict[str, Any]:
    """An instance's options, as a run records them."""
    return (
        {f.name: getattr(plugin, f.name) for f in dataclasses.fields(plugin)}
        if dataclasses.is_dataclass(plugin)
        else {}
    )


def _converted(key: str, value: Any, hint: Any) -> Any:
    allowed = typing.get_args(hint) if typing.get_origin(hint) in (types.UnionType, typing.Union) else (hint,)
    if not isinstance(value, str) or not {int, float, bool}.intersection(allowed):
        return value
    try:
        parsed = (
            json.loads(value.lower()) if bool in allowed else int(value) if int in allowed else float(value)
        )
    except ValueError:
        parsed = value
    if type(parsed) not in allowed:
        wanted = "true or false" if bool in allowed else "a whole number" if int in allowed else "a number"
        raise InputError(f"option {key.replace('_', '-')} takes {wanted}, not {value!r}")
    return parsed


def catalogue() -> Iterator[Plugin]:
    """Every plugin, loaded in turn. One that fails is listed with its error."""
    for kind in KINDS:
        for name in names(kind):
            try:
                description = (load(kind, name).__doc__ or "").strip().partition("\n")[0]
            except DbtseError as error:
                description = f"UNAVAILABLE: {error}"
            yield Plugin(kind, name, *provider(kind, name), description)
