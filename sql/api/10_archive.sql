-- Articles and runs: what they mean, and the triggers that keep plain SQL writes safe.

COMMENT ON SCHEMA dbtse IS 'A news archive in order. Start with articles, timeline and the current_* views.';
COMMENT ON TABLE dbtse.installation IS 'The release that last upgraded this schema.';

COMMENT ON TABLE dbtse.articles IS 'One row an article. UPDATE and DELETE are safe: terms, vectors and results follow.';
COMMENT ON COLUMN dbtse.articles.article_id IS 'Our key.';
COMMENT ON COLUMN dbtse.articles.external_id IS 'Your id, as text.';
COMMENT ON COLUMN dbtse.articles.source IS 'The outlet.';
COMMENT ON COLUMN dbtse.articles.published_on IS 'The given day in the publisher''s own offset, or null. Never an estimate.';
COMMENT ON COLUMN dbtse.articles.published_at IS 'The instant, where the input gave one.';
COMMENT ON COLUMN dbtse.articles.date_written IS 'The date as the input wrote it.';
COMMENT ON COLUMN dbtse.articles.date_origin IS 'Where the date or its bounds came from.';
COMMENT ON COLUMN dbtse.articles.not_before IS 'The earliest day that the input allows.';
COMMENT ON COLUMN dbtse.articles.not_after IS 'The latest day that the input allows, such as the day of the crawl.';
COMMENT ON COLUMN dbtse.articles.language IS 'As given, or else identified from the text.';
COMMENT ON COLUMN dbtse.articles.topic IS 'Your label, if any.';
COMMENT ON COLUMN dbtse.articles.collection IS 'The attached table that external_id is a key of.';
COMMENT ON COLUMN dbtse.articles.identity IS 'A hash of outlet and id, else of the URL, else of the content.';
COMMENT ON COLUMN dbtse.articles.content_digest IS 'A hash of the text, day and topic as loaded.';
COMMENT ON COLUMN dbtse.articles.record_digest IS 'A hash of every field as loaded.';
COMMENT ON COLUMN dbtse.articles.revision IS 'Rises with each insert and change. A run has seen the revisions up to its own.';
COMMENT ON COLUMN dbtse.articles.extra IS 'The input''s other columns.';
COMMENT ON TABLE dbtse.deleted_articles IS 'Identities removed by `dbtse delete`, which no load brings back.';
COMMENT ON TABLE dbtse.date_corrections IS 'For each article whose date you corrected, the date that its input gave.';

COMMENT ON TABLE dbtse.runs IS 'One row a finished run. A run appears with all its results or not at all.';
COMMENT ON COLUMN dbtse.runs.kind IS '''dates'' from estimate, ''stories'' from match.';
COMMENT ON COLUMN dbtse.runs.analyzer IS 'Names the vector space.';
COMMENT ON COLUMN dbtse.runs.knn IS 'Where neighbours were searched: sql or memory.';
COMMENT ON COLUMN dbtse.runs.articles IS 'The size of the archive when the run was fitted.';
COMMENT ON COLUMN dbtse.runs.revision IS 'The highest articles.revision that the results cover.';
COMMENT ON COLUMN dbtse.runs.timings IS 'Seconds by stage.';
COMMENT ON COLUMN dbtse.runs.named IS 'Whether you named it. Named runs are never pruned automatically.';
COMMENT ON COLUMN dbtse.runs.chosen IS 'The run with the highest value of its kind is the current one.';

CREATE OR REPLACE VIEW dbtse.current_runs AS
SELECT DISTINCT ON (kind) kind, run_id, name, method, finished_at, updated_at
FROM dbtse.runs
ORDER BY kind, chosen DESC;
COMMENT ON VIEW dbtse.current_runs IS 'The run of each kind that the current_* views show: the latest finished or chosen.';

CREATE OR REPLACE FUNCTION dbtse.current_run(kind text) RETURNS integer
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT c.run_id FROM dbtse.current_runs AS c WHERE c.kind = current_run.kind;
END;
COMMENT ON FUNCTION dbtse.current_run IS 'The run_id of the current ''dates'' or ''stories'' run.';

CREATE OR REPLACE FUNCTION dbtse.wait_for_writers() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_catalog.pg_advisory_xact_lock(431148528485);
    RETURN NULL;
END $$;
COMMENT ON FUNCTION dbtse.wait_for_writers IS 'Trigger: no article changes under a run that is reading it.';
CREATE OR REPLACE TRIGGER wait_for_writers BEFORE INSERT OR UPDATE OR DELETE ON dbtse.articles
FOR EACH STATEMENT EXECUTE FUNCTION dbtse.wait_for_writers();

CREATE OR REPLACE FUNCTION dbtse.refuse_truncate() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'TRUNCATE would leave terms, vectors and results behind. Use DELETE FROM dbtse.%', TG_TABLE_NAME;
END $$;
COMMENT ON FUNCTION dbtse.refuse_truncate IS 'Trigger: TRUNCATE fires no delete trigger.';
CREATE OR REPLACE TRIGGER refuse_truncate BEFORE TRUNCATE ON dbtse.articles
FOR EACH STATEMENT EXECUTE FUNCTION dbtse.refuse_truncate();
CREATE OR REPLACE TRIGGER refuse_truncate BEFORE TRUNCATE ON dbtse.runs
FOR EACH STATEMENT EXECUTE FUNCTION dbtse.refuse_truncate();

CREATE OR REPLACE FUNCTION dbtse.revise_article() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.revision := pg_catalog.nextval('dbtse.revisions');
    RETURN NEW;
END $$;
COMMENT ON FUNCTION dbtse.revise_article IS 'Trigger: marks a changed article for the next update.';
CREATE OR REPLACE TRIGGER revise_article BEFORE UPDATE ON dbtse.articles
FOR EACH ROW WHEN (OLD IS DISTINCT FROM NEW) EXECUTE FUNCTION dbtse.revise_article();
