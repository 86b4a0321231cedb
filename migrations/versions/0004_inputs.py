"""Rejects, feeds and attached tables."""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE dbtse.rejects (
            file text NOT NULL,
            line bigint,
            reason text NOT NULL,
            raw text NOT NULL,
            rejected_at timestamptz NOT NULL DEFAULT now()
        );

        CREATE TABLE dbtse.feeds (
            feed_id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            url text NOT NULL,
            source text,
            title text,
            pages boolean NOT NULL,
            date_order text,
            is_private boolean,
            etag text,
            last_modified text,
            item_digests bigint[] NOT NULL DEFAULT '{}',
            completed_links text[] NOT NULL DEFAULT '{}',
            added_at timestamptz NOT NULL DEFAULT now(),
            pulled_at timestamptz,
            error text,
            EXCLUDE USING hash (url WITH =)
        );

        CREATE TABLE dbtse.attached_tables (
            name text PRIMARY KEY,
            key_columns text[] NOT NULL,
            columns jsonb NOT NULL,
            source text,
            date_order text,
            time_zone text NOT NULL,
            attached_at timestamptz NOT NULL DEFAULT now(),
            synced_at timestamptz
        )
    """)
