-- The results of dating runs.

COMMENT ON TABLE dbtse.topics IS 'A run''s topics, from your labels or discovered.';
COMMENT ON TABLE dbtse.topic_posteriors IS 'P(topic | article), where it is at least 0.01.';
COMMENT ON TABLE dbtse.events IS 'Clusters of dated articles within a topic, close in content and in time.';
COMMENT ON TABLE dbtse.event_members IS 'The event of each dated article, and the one that each undated article joined.';
COMMENT ON TABLE dbtse.neighbors IS 'The dated articles behind each estimate; rank 1 is the nearest.';
COMMENT ON TABLE dbtse.estimates IS 'One row for each article that was undated when the run was made.';

CREATE OR REPLACE VIEW dbtse.current_topics AS
SELECT p.article_id, a.external_id, t.topic, p.probability, t.top_terms
FROM dbtse.topic_posteriors AS p
JOIN dbtse.topics AS t USING (run_id, topic_id)
JOIN dbtse.articles AS a USING (article_id)
WHERE p.run_id = (SELECT dbtse.current_run('dates'));
COMMENT ON VIEW dbtse.current_topics IS 'Each article''s likely topics in the current run.';

CREATE OR REPLACE VIEW dbtse.current_events AS
SELECT e.event_id, t.topic, m.article_id, a.external_id, e.first_day, e.last_day, e.top_terms
FROM dbtse.event_members AS m
JOIN dbtse.events AS e USING (run_id, event_id)
JOIN dbtse.topics AS t USING (run_id, topic_id)
JOIN dbtse.articles AS a USING (article_id)
WHERE m.run_id = (SELECT dbtse.current_run('dates'));
COMMENT ON VIEW dbtse.current_events IS 'One row for each member of an event. The span is that of its dated members.';

CREATE OR REPLACE VIEW dbtse.current_estimates AS
SELECT e.article_id, a.external_id, e.estimated_on, e.earliest, e.latest, e.confidence, e.reason, a.source
FROM dbtse.estimates AS e
JOIN dbtse.articles AS a USING (article_id)
WHERE e.run_id = (SELECT dbtse.current_run('dates')) AND a.published_on IS NULL;
COMMENT ON VIEW dbtse.current_estimates IS 'The estimated day of each undated article.';
COMMENT ON COLUMN dbtse.current_estimates.earliest IS 'With latest, an 80% interval. Null if the method gives none.';
COMMENT ON COLUMN dbtse.current_estimates.confidence IS 'The probability that the truth is within 7 days of estimated_on.';
COMMENT ON COLUMN dbtse.current_estimates.reason IS 'Why the article could not be dated.';

CREATE OR REPLACE VIEW dbtse.timeline AS
SELECT
    a.article_id, a.external_id, a.source, a.title,
    coalesce(a.published_on, e.estimated_on) AS day,
    CASE WHEN a.published_on IS NOT NULL THEN 'given' WHEN e.estimated_on IS NOT NULL THEN 'estimated' END AS origin,
    e.earliest, e.latest, e.confidence
FROM dbtse.articles AS a
LEFT JOIN dbtse.estimates AS e
    ON e.article_id = a.article_id AND e.run_id = (SELECT dbtse.current_run('dates')) AND a.published_on IS NULL;
COMMENT ON VIEW dbtse.timeline IS 'Every article with its best day, and whether that day is given or estimated.';

CREATE OR REPLACE FUNCTION dbtse.clear_dating_of_runs() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM dbtse.topic_posteriors WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.events WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.event_members WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.neighbors WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.estimates WHERE run_id IN (SELECT run_id FROM old_rows);
    RETURN NULL;
END $$;
COMMENT ON FUNCTION dbtse.clear_dating_of_runs IS 'Trigger: stands in for foreign keys, which would slow every run.';
CREATE OR REPLACE TRIGGER clear_dating AFTER DELETE ON dbtse.runs
REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION dbtse.clear_dating_of_runs();

CREATE OR REPLACE FUNCTION dbtse.clear_dating_of_articles() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- An event's top terms may be the deleted article's own words, so they go too.
    WITH gone AS (
        DELETE FROM dbtse.event_members WHERE article_id IN (SELECT article_id FROM old_rows)
        RETURNING run_id, event_id
    )
    UPDATE dbtse.events SET top_terms = '{}' WHERE (run_id, event_id) IN (SELECT run_id, event_id FROM gone);
    DELETE FROM dbtse.topic_posteriors WHERE article_id IN (SELECT article_id FROM old_rows);
    DELETE FROM dbtse.neighbors
    WHERE article_id IN (SELECT article_id FROM old_rows) OR neighbor_id IN (SELECT article_id FROM old_rows);
    DELETE FROM dbtse.estimates WHERE article_id IN (SELECT article_id FROM old_rows);
    RETURN NULL;
END $$;
COMMENT ON FUNCTION dbtse.clear_dating_of_articles IS 'Trigger: a deleted article leaves every dating run.';
CREATE OR REPLACE TRIGGER clear_dating AFTER DELETE ON dbtse.articles
REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION dbtse.clear_dating_of_articles();
