"""Alembic runs offline: dbtse.db.schema executes the script inside its own transaction."""

from alembic import context

context.configure(
    dialect_name="postgresql",
    dialect_opts={"paramstyle": "named"},
    version_table_schema="dbtse",
    transactional_ddl=False,
    literal_binds=True,
)
context.run_migrations()
