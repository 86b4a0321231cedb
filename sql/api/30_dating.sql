-- The results of dating runs.

COMMENT ON TABLE dbtse.topics IS 'A run''s topics, from your labels or discovered.';
COMMENT ON TABLE dbtse.topic_posteriors IS 'P(topic | article), where it is at least 0.01.';
COMMENT ON TABLE dbtse.events IS 'Clusters of dated articles within a topic, close in content and in time.';
COMMENT ON TABLE dbtse.event_members IS 'The event of each dated article, and the one that each undated article joined.';
COMMENT ON TABLE dbtse.neighbors IS 'The dated articles behind each estimate; rank 1 is the nearest.';
COMMENT ON TABLE dbtse.estimates IS 'One row for each article that was undated when the run was made.';
COMMENT ON TABLE dbtse.curves IS 'Each estimate''s probability by day, packed. Read it through current_date_curves.';
COMMENT ON COLUMN dbtse.curves.edges IS 'Days after estimated_on. masses[i] lies from edges[i] up to edges[i + 1].';
COMMENT ON TABLE dbtse.suspect_dates IS 'Given dates that a run doubted, and so did not learn from.';
COMMENT ON TABLE dbtse.dating_models IS 'What a run learned, for dating new articles. It holds no text.';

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

CREATE OR REPLACE VIEW dbtse.current_suspect_dates AS
SELECT s.article_id, a.external_id, a.published_on, s.estimated_on, s.reason, s.confidence, a.source, a.title
FROM dbtse.suspect_dates AS s
JOIN dbtse.articles AS a USING (article_id, published_on)
WHERE s.run_id = (SELECT dbtse.current_run('dates'));
COMMENT ON VIEW dbtse.current_suspect_dates IS
    'Given dates that the content contradicts, or that pile up on one day. They are never changed.';
COMMENT ON COLUMN dbtse.current_suspect_dates.estimated_on IS 'The day that the content points to.';
COMMENT ON COLUMN dbtse.current_suspect_dates.confidence IS 'The probability that the truth is within 7 days of estimated_on.';

CREATE OR REPLACE VIEW dbtse.current_date_curves AS
SELECT
    e.article_id, a.external_id,
    e.estimated_on + step.edge AS first_day, e.estimated_on + step.next - 1 AS last_day, step.mass AS probability
FROM dbtse.estimates AS e
JOIN dbtse.articles AS a USING (article_id)
LEFT JOIN dbtse.curves AS c USING (run_id, article_id), LATERAL (
    SELECT
        unnest(coalesce(c.edges, '{0}')) AS edge,
        unnest(coalesce(c.edges[2:], '{1}')) AS next,
        unnest(coalesce(c.masses, '{1}')) AS mass
) AS step
WHERE e.run_id = (SELECT dbtse.current_run('dates')) AND a.published_on IS NULL
    AND e.estimated_on IS NOT NULL AND step.mass > 0;
COMMENT ON VIEW dbtse.current_date_curves IS
    'Each estimate as stretches of days, whose probabilities add up to 1. A method with no curve has one, of one day.';

CREATE OR REPLACE VIEW dbtse.current_date_probabilities AS
SELECT article_id, external_id, first_day + later AS day, probability / (last_day - first_day + 1) AS probability
FROM dbtse.current_date_curves, generate_series(0, last_day - first_day) AS later;
COMMENT ON VIEW dbtse.current_date_probabilities IS
    'The probability that an undated article is of each day. Hundreds of rows an article: filter it, or use daily_counts.';

CREATE OR REPLACE VIEW dbtse.daily_counts AS
WITH changes AS (
    SELECT change.day, sum(change.rate) AS rate
    FROM dbtse.current_date_curves, LATERAL (
        VALUES (first_day, probability / (last_day - first_day + 1)), (last_day + 1, -probability / (last_day - first_day + 1))
    ) AS change (day, rate)
    GROUP BY change.day
), steps AS (
    SELECT day, lead(day) OVER (ORDER BY day) - day AS days, sum(rate) OVER (ORDER BY day) AS rate FROM changes
), estimated AS (
    SELECT day + later AS day, rate FROM steps, generate_series(0, days - 1) AS later WHERE rate > 1e-9
), given AS (
    SELECT published_on AS day, count(*) AS articles FROM dbtse.articles WHERE published_on IS NOT NULL GROUP BY 1
)
SELECT
    day, coalesce(given.articles, 0) AS dated, coalesce(estimated.rate, 0) AS estimated,
    coalesce(given.articles, 0) + coalesce(estimated.rate, 0) AS articles
FROM given FULL JOIN estimated USING (day);
COMMENT ON VIEW dbtse.daily_counts IS 'Articles a day, with each undated one shared among its possible days.';

CREATE OR REPLACE FUNCTION dbtse.clear_dating_of_runs() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM dbtse.topic_posteriors WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.events WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.event_members WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.neighbors WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.curves WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.suspect_dates WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.estimates WHERE run_id IN (SELECT run_id FROM old_rows);
    RETURN NULL;
END $$;
COMMENT ON FUNCTION dbtse.clear_dating_of_runs IS 'Trigger: stands in for foreign keys, which would slow every run.';
CREATE OR REPLACE TRIGGER clear_dating AFTER DELETE ON dbtse.runs
REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION dbtse.clear_dating_of_runs();

CREATE OR REPLACE FUNCTION dbtse.clear_dating_of_articles() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- A label leaves with the last article that had it.
    UPDATE dbtse.topics AS t SET topic = topic_id || ':'
    WHERE topic IN (SELECT topic FROM old_rows) AND NOT EXISTS (SELECT FROM dbtse.articles AS a WHERE a.topic = t.topic);
    DELETE FROM dbtse.topic_posteriors WHERE article_id IN (SELECT article_id FROM old_rows);
    DELETE FROM dbtse.event_members WHERE article_id IN (SELECT article_id FROM old_rows);
    DELETE FROM dbtse.neighbors
    WHERE article_id IN (SELECT article_id FROM old_rows) OR neighbor_id IN (SELECT article_id FROM old_rows);
    DELETE FROM dbtse.curves WHERE article_id IN (SELECT article_id FROM old_rows);
    DELETE FROM dbtse.suspect_dates WHERE article_id IN (SELECT article_id FROM old_rows);
    DELETE FROM dbtse.estimates WHERE article_id IN (SELECT article_id FROM old_rows);
    RETURN NULL;
END $$;
COMMENT ON FUNCTION dbtse.clear_dating_of_articles IS 'Trigger: a deleted article leaves every dating run.';
-- Triggers fire in order of name. This one follows uncount_deleted, which needs the articles' events.
CREATE OR REPLACE TRIGGER withdraw_from_dating AFTER DELETE ON dbtse.articles
REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION dbtse.clear_dating_of_articles();

CREATE OR REPLACE FUNCTION dbtse.withdraw_top_terms() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- An event's top terms may be one article's own words, so they all go.
    UPDATE dbtse.events SET top_terms = '{}'
    WHERE (run_id, event_id) IN (
        SELECT run_id, event_id FROM dbtse.event_members WHERE article_id IN (SELECT article_id FROM old_rows)
    );
    -- A topic keeps the words that are still in the archive. A discovered one is named after its first three.
    WITH alive AS (
        SELECT ARRAY(SELECT term FROM dbtse.terms WHERE term IN (SELECT unnest(top_terms) FROM dbtse.topics)) AS terms
    ), kept AS (
        SELECT run_id, topic_id, ARRAY(
            SELECT term FROM unnest(top_terms) WITH ORDINALITY AS top (term, place)
            WHERE term = ANY (alive.terms) ORDER BY place
        ) AS terms
        FROM dbtse.topics, alive
    )
    UPDATE dbtse.topics AS t
    SET top_terms = kept.terms, topic = CASE
        WHEN t.topic = t.topic_id || ': ' || array_to_string(t.top_terms[:3], ' ')
        THEN rtrim(t.topic_id || ': ' || array_to_string(kept.terms[:3], ' '))
        ELSE t.topic
    END
    FROM kept
    WHERE (t.run_id, t.topic_id) = (kept.run_id, kept.topic_id) AND t.top_terms <> kept.terms;
    RETURN NULL;
END $$;
COMMENT ON FUNCTION dbtse.withdraw_top_terms IS 'Trigger: the words of deleted or replaced text leave topics and events.';
CREATE OR REPLACE TRIGGER withdraw_top_terms AFTER DELETE ON dbtse.term_counts
REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION dbtse.withdraw_top_terms();
