"""Failures that a user can act on. Each message says what happened, where, and what to do next."""


class DbtseError(Exception):
    """The command line prints these as one line, with no traceback."""


class InputError(DbtseError):
    """A file, an option or an id cannot be used as given."""


class PluginError(DbtseError):
    """A plugin is missing, cannot be loaded, or broke its contract."""


class DatabaseError(DbtseError):
    """Postgres cannot be reached, or refused a statement."""


class SchemaError(DatabaseError):
    """The database does not hold the schema that this release needs."""


class ServerError(DatabaseError):
    """The private server cannot be installed, started or stopped."""
