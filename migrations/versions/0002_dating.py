"""The results of a dating run."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute("""
        CREATE TABLE dbtse.topics (
            run_id integer NOT NULL REFERENCES dbtse.runs ON DELETE CASCADE,
            topic_id integer NOT NULL,
            topic text NOT NULL,
            top_terms text[] NOT NULL,
            PRIMARY KEY (run_id, topic_id)
        );

        CREATE TABLE dbtse.topic_posteriors (
            run_id integer NOT NULL,
            article_id bigint NOT NULL,
            topic_id integer NOT NULL,
            probability real NOT NULL,
            PRIMARY KEY (run_id, article_id, topic_id)
        );

        CREATE TABLE dbtse.events (
            run_id integer NOT NULL,
            event_id integer NOT NULL,
            topic_id integer NOT NULL,
            first_day date NOT NULL,
            last_day date NOT NULL,
            top_terms text[] NOT NULL,
            PRIMARY KEY (run_id, event_id)
        );

        CREATE TABLE dbtse.event_members (
            run_id integer NOT NULL,
            article_id bigint NOT NULL,
            event_id integer NOT NULL,
            PRIMARY KEY (run_id, article_id)
        );

        CREATE TABLE dbtse.neighbors (
            run_id integer NOT NULL,
            article_id bigint NOT NULL,
            rank integer NOT NULL,
            neighbor_id bigint NOT NULL,
            similarity real NOT NULL,
            PRIMARY KEY (run_id, article_id, rank)
        );

        CREATE TABLE dbtse.estimates (
            run_id integer NOT NULL,
            article_id bigint NOT NULL,
            estimated_on date,
            earliest date,
            latest date,
            confidence real,
            reason text,
            PRIMARY KEY (run_id, article_id),
            CHECK (estimated_on IS NOT NULL OR reason IS NOT NULL)
        );

        CREATE TABLE dbtse.curves (
            run_id integer NOT NULL,
            article_id bigint NOT NULL,
            estimated_on date NOT NULL,
            edges integer[] NOT NULL,
            masses real[] NOT NULL,
            PRIMARY KEY (run_id, article_id)
        );

        CREATE TABLE dbtse.suspect_dates (
            run_id integer NOT NULL,
            article_id bigint NOT NULL,
            published_on date NOT NULL,
            estimated_on date,
            confidence real,
            reason text NOT NULL,
            PRIMARY KEY (run_id, article_id)
        );

        CREATE TABLE dbtse.dating_models (
            run_id integer PRIMARY KEY REFERENCES dbtse.runs ON DELETE CASCADE,
            model bytea NOT NULL
        )
    """)
