-- name: list
SELECT r.*, r.run_id IN (SELECT run_id FROM dbtse.current_runs) AS current FROM dbtse.runs AS r ORDER BY run_id;

-- name: insert
-- An unnamed run is called after its kind and id.
INSERT INTO dbtse.runs (
    run_id, name, named, kind, method, parameters, seed, analyzer, knn, articles, revision, plugin_versions,
    started_at, chosen
) OVERRIDING SYSTEM VALUE
SELECT
    next.run_id, coalesce(%(name)s::text, %(kind)s::text || '-' || next.run_id), %(name)s::text IS NOT NULL,
    %(kind)s, %(method)s, %(parameters)s::jsonb, %(seed)s, %(analyzer)s, %(knn)s, %(articles)s, %(revision)s,
    %(plugin_versions)s::jsonb, now(), (SELECT coalesce(max(chosen), 0) + 1 FROM dbtse.runs)
FROM nextval(pg_get_serial_sequence('dbtse.runs', 'run_id')) AS next (run_id)
RETURNING run_id;

-- name: finish
UPDATE dbtse.runs SET timings = %(timings)s::jsonb, summary = %(summary)s::jsonb, finished_at = clock_timestamp()
WHERE run_id = %(run_id)s;

-- name: mark_updated
UPDATE dbtse.runs SET revision = %(revision)s, updated_at = clock_timestamp() WHERE run_id = %(run_id)s;

-- name: choose
UPDATE dbtse.runs SET chosen = (SELECT max(chosen) + 1 FROM dbtse.runs) WHERE run_id = %(run_id)s;

-- name: delete
DELETE FROM dbtse.runs WHERE run_id = ANY (%(run_ids)s::integer[]);

-- name: old
-- Per kind, the runs beyond the `keep` most recently made or chosen.
SELECT run_id, name
FROM (
    SELECT run_id, name, named, row_number() OVER (PARTITION BY kind ORDER BY chosen DESC) AS age FROM dbtse.runs
    WHERE %(named)s OR NOT named
) AS ranked
WHERE age > %(keep)s
ORDER BY run_id;

-- name: compare_dates
SELECT
    count(*) FILTER (WHERE a.estimated_on IS NOT NULL AND b.estimated_on IS NOT NULL) AS in_both,
    count(*) FILTER (WHERE a.estimated_on IS NOT NULL AND b.estimated_on IS NULL) AS only_in_first,
    count(*) FILTER (WHERE a.estimated_on IS NULL AND b.estimated_on IS NOT NULL) AS only_in_second,
    count(*) FILTER (WHERE a.estimated_on = b.estimated_on) AS same_day,
    count(*) FILTER (WHERE abs(a.estimated_on - b.estimated_on) <= 7) AS within_7_days,
    count(*) FILTER (WHERE abs(a.estimated_on - b.estimated_on) > 30) AS over_30_days_apart
FROM (SELECT * FROM dbtse.estimates WHERE run_id = %(first)s) AS a
FULL JOIN (SELECT * FROM dbtse.estimates WHERE run_id = %(second)s) AS b USING (article_id);

-- name: compare_stories
-- Over the articles of both runs: the pairs of them that share a story.
WITH member AS (
    SELECT a.story_id AS one, b.story_id AS other
    FROM (SELECT * FROM dbtse.story_members WHERE run_id = %(first)s) AS a
    FULL JOIN (SELECT * FROM dbtse.story_members WHERE run_id = %(second)s) AS b USING (article_id)
), sizes AS (
    SELECT grouping(one, other) AS side, count(*) * (count(*) - 1) / 2 AS pairs
    FROM member WHERE one IS NOT NULL AND other IS NOT NULL
    GROUP BY GROUPING SETS ((one, other), (one), (other))
)
SELECT * FROM (
    SELECT
        count(*) FILTER (WHERE one IS NOT NULL AND other IS NOT NULL) AS in_both,
        count(*) FILTER (WHERE other IS NULL) AS only_in_first,
        count(*) FILTER (WHERE one IS NULL) AS only_in_second,
        count(*) FILTER (WHERE one = other) AS same_story_id
    FROM member
) AS articles, (
    SELECT
        coalesce(sum(pairs) FILTER (WHERE side = 0), 0)::bigint AS pairs_in_both,
        coalesce(sum(pairs) FILTER (WHERE side = 1), 0)::bigint AS pairs_in_first,
        coalesce(sum(pairs) FILTER (WHERE side = 2), 0)::bigint AS pairs_in_second
    FROM sizes
) AS pairs;
