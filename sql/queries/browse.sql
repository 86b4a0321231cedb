-- name: read_only
-- Each transaction sees one state of the archive, so a run that ends meanwhile cannot tear a page.
SELECT
    set_config('default_transaction_read_only', 'on', false),
    set_config('default_transaction_isolation', 'repeatable read', false);

-- name: has_articles
SELECT EXISTS (SELECT FROM dbtse.articles);

-- name: has_dates
SELECT min(published_on) IS NOT NULL FROM dbtse.articles;

-- name: outlets_of_day
SELECT source, count(*) AS articles
FROM dbtse.articles
WHERE published_on = %(day)s AND source IS NOT NULL
GROUP BY source
ORDER BY count(*) DESC, source;

-- name: entries
SELECT
    a.article_id, a.external_id, a.source, a.title, a.url, a.published_on, a.published_at, a.opening,
    a.language, e.estimated_on, e.confidence
FROM unnest(%(ids)s::bigint[]) WITH ORDINALITY AS wanted (article_id, place), LATERAL (
    SELECT *, substr(body, 1, 400) AS opening FROM dbtse.articles WHERE article_id = wanted.article_id OFFSET 0
) AS a
LEFT JOIN LATERAL (
    SELECT estimated_on, confidence FROM dbtse.estimates
    WHERE run_id = (SELECT dbtse.current_run('dates')) AND article_id = a.article_id AND a.published_on IS NULL
    OFFSET 0
) AS e ON true
ORDER BY wanted.place;

-- name: estimated_on
SELECT e.article_id
FROM dbtse.estimates AS e
WHERE e.run_id = (SELECT dbtse.current_run('dates')) AND e.estimated_on = %(day)s
    AND (
        SELECT published_on IS NULL AND (%(sources)s::text[] IS NULL OR source = ANY (%(sources)s::text[]))
        FROM dbtse.articles WHERE article_id = e.article_id
    )
ORDER BY e.confidence DESC NULLS LAST, e.article_id;

-- name: given_by_day
SELECT published_on, count(*) FROM dbtse.articles GROUP BY published_on;

-- name: estimated_by_day
SELECT estimated_on, count(*) FROM dbtse.current_estimates WHERE estimated_on IS NOT NULL GROUP BY estimated_on;

-- name: suspects
SELECT article_id, estimated_on, reason FROM dbtse.current_suspect_dates
ORDER BY confidence DESC NULLS LAST, article_id;

-- name: topics
-- Each topic with the spans of its largest events.
WITH sized AS (
    SELECT e.topic_id, e.first_day, e.last_day, m.articles,
        row_number() OVER (PARTITION BY e.topic_id ORDER BY m.articles DESC, e.event_id) AS place
    FROM (
        SELECT event_id, count(*) AS articles FROM dbtse.event_members WHERE run_id = %(run_id)s GROUP BY event_id
    ) AS m
    JOIN dbtse.events AS e ON e.run_id = %(run_id)s AND e.event_id = m.event_id
), totals AS (
    SELECT topic_id, count(*) AS events, sum(articles)::bigint AS articles,
        array_agg(first_day ORDER BY place) FILTER (WHERE place <= %(spans)s) AS first_days,
        array_agg(last_day ORDER BY place) FILTER (WHERE place <= %(spans)s) AS last_days
    FROM sized GROUP BY topic_id
)
SELECT
    t.topic_id, t.topic, t.top_terms, coalesce(events, 0) AS events, coalesce(articles, 0) AS articles,
    coalesce(first_days, '{}') AS first_days, coalesce(last_days, '{}') AS last_days
FROM dbtse.topics AS t LEFT JOIN totals USING (topic_id)
WHERE t.run_id = %(run_id)s
ORDER BY articles DESC, t.topic_id;

-- name: topic
SELECT topic, top_terms FROM dbtse.topics WHERE run_id = %(run_id)s AND topic_id = %(topic_id)s;

-- name: events_of_topic
-- The largest first.
SELECT e.event_id
FROM dbtse.events AS e JOIN dbtse.event_members AS m USING (run_id, event_id)
WHERE e.run_id = %(run_id)s AND e.topic_id = %(topic_id)s
GROUP BY e.event_id
ORDER BY count(*) DESC, e.event_id;

-- name: events
SELECT e.event_id, e.topic_id, t.topic, e.first_day, e.last_day, e.top_terms, coalesce(m.members, '{}') AS members
FROM dbtse.events AS e
JOIN dbtse.topics AS t USING (run_id, topic_id)
LEFT JOIN (
    SELECT event_id, array_agg(article_id) AS members FROM dbtse.event_members
    WHERE run_id = %(run_id)s AND event_id = ANY (%(ids)s::bigint[])
    GROUP BY event_id
) AS m USING (event_id)
WHERE e.run_id = %(run_id)s AND e.event_id = ANY (%(ids)s::bigint[])
ORDER BY e.first_day, e.event_id;

-- name: in_order_of_day
SELECT article_id FROM dbtse.timeline WHERE article_id = ANY (%(ids)s::bigint[]) ORDER BY day, article_id;

-- name: event_of
SELECT e.event_id, e.topic_id, t.topic, e.top_terms
FROM dbtse.event_members AS m
JOIN dbtse.events AS e USING (run_id, event_id)
JOIN dbtse.topics AS t USING (run_id, topic_id)
WHERE m.run_id = (SELECT dbtse.current_run('dates')) AND m.article_id = %(article_id)s;
