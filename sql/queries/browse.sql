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
-- Each topic with its largest events. Those that last over a quarter of its time mark no moment, and come last.
WITH sized AS (
    SELECT e.topic_id, e.event_id, m.articles, e.last_day - e.first_day AS days,
        max(e.last_day) OVER topic - min(e.first_day) OVER topic AS topic_days
    FROM (
        SELECT event_id, count(*) AS articles FROM dbtse.event_members WHERE run_id = %(run_id)s GROUP BY event_id
    ) AS m
    JOIN dbtse.events AS e ON e.run_id = %(run_id)s AND e.event_id = m.event_id
    WINDOW topic AS (PARTITION BY e.topic_id)
), totals AS (
    SELECT topic_id, count(*) AS events, sum(articles)::bigint AS articles,
        (array_agg(event_id ORDER BY days > greatest(topic_days / 4, 14), articles DESC, event_id))[:%(most)s] AS highlights
    FROM sized GROUP BY topic_id
)
SELECT
    t.topic_id, t.topic, t.top_terms, coalesce(events, 0) AS events, coalesce(articles, 0) AS articles,
    coalesce(highlights, '{}') AS highlights
FROM dbtse.topics AS t LEFT JOIN totals USING (topic_id)
WHERE t.run_id = %(run_id)s
ORDER BY articles DESC, t.topic_id;

-- name: topic
SELECT topic, top_terms FROM dbtse.topics WHERE run_id = %(run_id)s AND topic_id = %(topic_id)s;

-- name: events_of_topic
SELECT e.event_id, count(*)
FROM dbtse.events AS e JOIN dbtse.event_members AS m USING (run_id, event_id)
WHERE e.run_id = %(run_id)s AND e.topic_id = %(topic_id)s
GROUP BY e.event_id
ORDER BY count(*) DESC, e.event_id;

-- name: events
SELECT e.event_id, e.topic_id, t.topic, e.first_day, e.last_day, e.top_terms
FROM dbtse.events AS e JOIN dbtse.topics AS t USING (run_id, topic_id)
WHERE e.run_id = %(run_id)s AND e.event_id = ANY (%(ids)s::bigint[]);

-- name: events_by_day
SELECT m.event_id, a.published_on, count(*)
FROM dbtse.event_members AS m JOIN dbtse.articles AS a USING (article_id)
WHERE m.run_id = %(run_id)s AND m.event_id = ANY (%(ids)s::integer[]) AND a.published_on IS NOT NULL
GROUP BY m.event_id, a.published_on;

-- name: members
SELECT article_id
FROM dbtse.event_members JOIN dbtse.timeline USING (article_id)
WHERE run_id = %(run_id)s AND event_id = %(event_id)s
ORDER BY day, article_id;

-- name: event_of
SELECT event_id FROM dbtse.event_members WHERE run_id = %(run_id)s AND article_id = %(article_id)s;
