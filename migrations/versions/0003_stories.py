"""The results of a matching run, and what users add to them."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE dbtse.story_members (
            run_id integer NOT NULL,
            article_id bigint NOT NULL,
            story_id bigint NOT NULL,
            copy_of bigint,
            is_representative boolean NOT NULL,
            PRIMARY KEY (run_id, article_id)
        );
        CREATE INDEX story_members_story ON dbtse.story_members (story_id, run_id);
        CREATE SEQUENCE dbtse.story_ids OWNED BY dbtse.story_members.story_id;

        CREATE TABLE dbtse.matches (
            run_id integer NOT NULL,
            left_id bigint NOT NULL,
            right_id bigint NOT NULL,
            similarity real NOT NULL,
            PRIMARY KEY (run_id, left_id, right_id)
        );

        CREATE TABLE dbtse.merges (
            run_id integer NOT NULL,
            article_id bigint NOT NULL,
            merged_into bigint NOT NULL,
            similarity real NOT NULL,
            PRIMARY KEY (run_id, article_id)
        );

        CREATE TABLE dbtse.story_merges (
            run_id integer NOT NULL,
            story_id bigint NOT NULL,
            merged_into bigint NOT NULL,
            merged_at timestamptz NOT NULL DEFAULT now(),
            PRIMARY KEY (run_id, story_id)
        );

        CREATE TABLE dbtse.story_models (
            run_id integer PRIMARY KEY REFERENCES dbtse.runs ON DELETE CASCADE,
            model jsonb NOT NULL
        );

        CREATE TABLE dbtse.story_corrections (
            correction_id integer NOT NULL,
            article_id bigint NOT NULL REFERENCES dbtse.articles ON DELETE CASCADE,
            action text NOT NULL CHECK (action IN ('join', 'leave', 'stay')),
            corrected_at timestamptz NOT NULL DEFAULT now(),
            PRIMARY KEY (article_id, correction_id)
        );

        CREATE INDEX articles_undated ON dbtse.articles (not_after) WHERE published_on IS NULL;

        CREATE TABLE dbtse.shown_articles (
            article_id bigint PRIMARY KEY REFERENCES dbtse.articles ON DELETE CASCADE,
            shown_at timestamptz NOT NULL DEFAULT now()
        )
    """)
