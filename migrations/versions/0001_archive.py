"""Articles, their terms and vectors, and runs."""

from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.execute("""
        CREATE TABLE dbtse.installation (
            only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
            release text NOT NULL,
            api_digest bigint NOT NULL
        );

        CREATE SEQUENCE dbtse.revisions;

        -- Rows up to a page stay whole and uncompressed, which is the quickest to write and to read.
        CREATE TABLE dbtse.articles (
            article_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            external_id text,
            source text,
            url text,
            published_on date,
            published_at timestamptz,
            date_written text,
            date_origin text,
            not_before date,
            not_after date,
            fetched_at timestamptz,
            language text NOT NULL,
            topic text,
            collection text,
            identity bytea NOT NULL UNIQUE,
            content_digest bigint NOT NULL,
            record_digest bigint NOT NULL,
            revision bigint NOT NULL DEFAULT nextval('dbtse.revisions'),
            ingested_at timestamptz NOT NULL DEFAULT now(),
            title text NOT NULL,
            body text NOT NULL,
            extra jsonb
        ) WITH (toast_tuple_target = 8160);
        ALTER SEQUENCE dbtse.revisions OWNED BY dbtse.articles.revision;
        -- A B-tree would refuse an id that is a long URL.
        CREATE INDEX articles_external_id ON dbtse.articles USING hash (external_id);
        CREATE INDEX articles_published_on ON dbtse.articles (published_on);

        CREATE TABLE dbtse.deleted_articles (
            identity bytea PRIMARY KEY,
            source text,
            deleted_at timestamptz NOT NULL DEFAULT now()
        );

        CREATE TABLE dbtse.date_corrections (
            article_id bigint PRIMARY KEY REFERENCES dbtse.articles ON DELETE CASCADE,
            given_on date,
            given_at timestamptz,
            given_origin text,
            corrected_at timestamptz NOT NULL DEFAULT now()
        );

        CREATE TABLE dbtse.spaces (
            space_id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            analyzer text NOT NULL UNIQUE,
            articles bigint NOT NULL DEFAULT 0,
            drift bigint NOT NULL DEFAULT 0,
            revision bigint NOT NULL DEFAULT 0
        );

        CREATE TABLE dbtse.terms (
            space_id integer NOT NULL,
            term_id integer NOT NULL,
            articles integer NOT NULL,
            term text NOT NULL,
            PRIMARY KEY (space_id, term_id)
        );

        CREATE TABLE dbtse.term_counts (
            article_id bigint NOT NULL,
            space_id integer NOT NULL,
            counts sparsevec(1000000000) NOT NULL,
            PRIMARY KEY (article_id, space_id)
        ) WITH (toast_tuple_target = 8160);

        CREATE TABLE dbtse.vectors (
            article_id bigint NOT NULL,
            space_id integer NOT NULL,
            vector sparsevec(1000000000) NOT NULL,
            key_terms integer[] NOT NULL,
            key_weights real[] NOT NULL,
            PRIMARY KEY (article_id, space_id)
        ) WITH (toast_tuple_target = 8160);

        CREATE TABLE dbtse.postings (
            index_id integer NOT NULL,
            term_id integer NOT NULL,
            article_ids bigint[] NOT NULL,
            weights real[] NOT NULL
        ) WITH (toast_tuple_target = 8160);
        ALTER TABLE dbtse.postings
            ALTER article_ids SET STORAGE EXTERNAL, ALTER weights SET STORAGE EXTERNAL;
        CREATE INDEX postings_term ON dbtse.postings (index_id, term_id);

        CREATE TABLE dbtse.runs (
            run_id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            name text NOT NULL UNIQUE,
            kind text NOT NULL CHECK (kind IN ('dates', 'stories')),
            method text NOT NULL,
            state text NOT NULL DEFAULT 'finished',
            parameters jsonb NOT NULL,
            seed bigint NOT NULL,
            analyzer text NOT NULL,
            knn text NOT NULL,
            articles bigint NOT NULL,
            revision bigint NOT NULL,
            plugin_versions jsonb NOT NULL,
            timings jsonb NOT NULL DEFAULT '{}',
            summary jsonb NOT NULL DEFAULT '{}',
            named boolean NOT NULL,
            started_at timestamptz NOT NULL,
            finished_at timestamptz NOT NULL DEFAULT clock_timestamp(),
            updated_at timestamptz,
            chosen bigint NOT NULL
        )
    """)
