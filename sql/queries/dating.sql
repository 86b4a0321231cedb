-- name: copy_topics
COPY dbtse.topics (run_id, topic_id, topic, top_terms) FROM STDIN (FORMAT binary);

-- name: copy_posteriors
COPY dbtse.topic_posteriors (run_id, article_id, topic_id, probability) FROM STDIN (FORMAT binary);

-- name: copy_events
COPY dbtse.events (run_id, event_id, topic_id, first_day, last_day, top_terms) FROM STDIN (FORMAT binary);

-- name: copy_members
COPY dbtse.event_members (run_id, article_id, event_id) FROM STDIN (FORMAT binary);

-- name: copy_neighbors
COPY dbtse.neighbors (run_id, article_id, rank, neighbor_id, similarity) FROM STDIN (FORMAT binary);

-- name: copy_estimates
COPY dbtse.estimates (run_id, article_id, estimated_on, earliest, latest, confidence, reason)
FROM STDIN (FORMAT binary);

-- name: copy_curves
COPY dbtse.curves (run_id, article_id, estimated_on, edges, masses) FROM STDIN (FORMAT binary);

-- name: copy_suspects
COPY dbtse.suspect_dates (run_id, article_id, published_on, estimated_on, confidence, reason)
FROM STDIN (FORMAT binary);

-- name: store_model
INSERT INTO dbtse.dating_models (run_id, model) VALUES (%(run_id)s, %(model)b);

-- name: model
SELECT model FROM dbtse.dating_models WHERE run_id = %(run_id)s;

-- name: gather_statistics
ANALYZE (SKIP_LOCKED) dbtse.topics, dbtse.topic_posteriors, dbtse.events (run_id, event_id, topic_id),
    dbtse.event_members, dbtse.neighbors, dbtse.estimates, dbtse.curves (run_id, article_id), dbtse.suspect_dates;

-- name: labelled
SELECT article_id FROM dbtse.articles WHERE topic IS NOT NULL AND published_on IS NOT NULL;

-- name: changed
-- The articles newer than a run, and the undated ones whose estimates rest on one of those.
WITH newer AS (SELECT article_id FROM dbtse.articles WHERE revision > %(revision)s)
SELECT article_id FROM newer
UNION
SELECT article_id FROM dbtse.neighbors WHERE run_id = %(run_id)s AND neighbor_id IN (SELECT article_id FROM newer);

-- name: forget
WITH gone AS (SELECT unnest(%(ids)s::bigint[]) AS article_id),
    neighbors AS (DELETE FROM dbtse.neighbors AS t USING gone WHERE run_id = %(run_id)s AND t.article_id = gone.article_id),
    curves AS (DELETE FROM dbtse.curves AS t USING gone WHERE run_id = %(run_id)s AND t.article_id = gone.article_id),
    suspects AS (DELETE FROM dbtse.suspect_dates AS t USING gone WHERE run_id = %(run_id)s AND t.article_id = gone.article_id)
DELETE FROM dbtse.estimates AS t USING gone WHERE run_id = %(run_id)s AND t.article_id = gone.article_id;

-- name: trusted
-- The dated articles that a run does not doubt. Days are Python ordinals.
SELECT article_id, published_on - DATE '0001-01-01' + 1, coalesce(source, '')
FROM dbtse.articles AS a
WHERE published_on IS NOT NULL
    AND (
        revision > %(revision)s
        OR article_id NOT IN (SELECT article_id FROM dbtse.suspect_dates WHERE run_id = %(run_id)s)
    )
ORDER BY identity;

-- name: inherit_groups
-- An added article takes the topics of the nearest article that has any, and its event if that is going on.
-- A changed article keeps those that it has.
WITH added AS (
    SELECT article_id FROM unnest(%(changed)s::bigint[]) AS changed (article_id)
    WHERE NOT EXISTS (SELECT FROM dbtse.topic_posteriors WHERE run_id = %(run_id)s AND article_id = changed.article_id OFFSET 0)
), nearest AS (
    SELECT DISTINCT ON (pair.article_id) pair.article_id, pair.neighbor_id, pair.similarity
    FROM unnest(%(ids)s::bigint[], %(neighbors)s::bigint[], %(similarities)s::real[])
        AS pair (article_id, neighbor_id, similarity)
    JOIN added USING (article_id)
    WHERE EXISTS (SELECT FROM dbtse.topic_posteriors WHERE run_id = %(run_id)s AND article_id = pair.neighbor_id OFFSET 0)
    ORDER BY pair.article_id, pair.similarity DESC, pair.neighbor_id
), labelled AS (
    SELECT a.article_id, t.topic_id
    FROM added JOIN dbtse.articles AS a USING (article_id) JOIN dbtse.topics AS t USING (topic)
    WHERE t.run_id = %(run_id)s
), topics AS (
    INSERT INTO dbtse.topic_posteriors (run_id, article_id, topic_id, probability)
    SELECT %(run_id)s, article_id, topic_id, 1 FROM labelled
    UNION ALL
    SELECT p.run_id, n.article_id, p.topic_id, p.probability
    FROM nearest AS n JOIN dbtse.topic_posteriors AS p ON p.run_id = %(run_id)s AND p.article_id = n.neighbor_id
    WHERE n.article_id NOT IN (SELECT article_id FROM labelled)
), members AS (
    INSERT INTO dbtse.event_members (run_id, article_id, event_id)
    SELECT m.run_id, n.article_id, m.event_id
    FROM nearest AS n
    JOIN dbtse.event_members AS m ON m.run_id = %(run_id)s AND m.article_id = n.neighbor_id
    JOIN dbtse.events AS e ON e.run_id = m.run_id AND e.event_id = m.event_id
    JOIN dbtse.articles AS a ON a.article_id = n.article_id
    LEFT JOIN dbtse.estimates AS s ON s.run_id = m.run_id AND s.article_id = n.article_id
    WHERE n.similarity > 0.1 AND coalesce(a.published_on, s.estimated_on) BETWEEN e.first_day - 30 AND e.last_day + 30
    RETURNING article_id, event_id
)
UPDATE dbtse.events AS e SET first_day = least(e.first_day, span.first_day), last_day = greatest(e.last_day, span.last_day)
FROM (
    SELECT event_id, min(published_on) AS first_day, max(published_on) AS last_day
    FROM members JOIN dbtse.articles USING (article_id) GROUP BY event_id
) AS span
WHERE e.run_id = %(run_id)s AND e.event_id = span.event_id;

-- name: explained
SELECT
    a.external_id, a.source, a.title, a.body, a.language, a.published_on, a.date_origin, a.not_before, a.not_after,
    coalesce(e.estimated_on, s.estimated_on) AS estimated_on, e.earliest, e.latest,
    coalesce(e.confidence, s.confidence) AS confidence, coalesce(e.reason, s.reason) AS reason
FROM dbtse.articles AS a
LEFT JOIN dbtse.current_estimates AS e USING (article_id)
LEFT JOIN dbtse.current_suspect_dates AS s USING (article_id)
WHERE article_id = %(article_id)s;

-- name: curve
SELECT first_day, last_day, probability FROM dbtse.current_date_curves WHERE article_id = %(article_id)s ORDER BY 1;

-- name: neighbors
SELECT a.article_id, a.external_id, a.source, a.title, a.published_on, n.similarity
FROM dbtse.neighbors AS n
JOIN dbtse.articles AS a ON a.article_id = n.neighbor_id
WHERE n.run_id = %(run_id)s AND n.article_id = %(article_id)s
ORDER BY n.rank;

-- name: counted
SELECT count(*) FROM dbtse.term_counts WHERE space_id = %(space_id)s AND article_id = ANY (%(ids)s::bigint[]);
