-- name: day_before
-- The nearest earlier day with news. With no day given, the latest: a date in the future is a mistake.
SELECT greatest(
    (SELECT max(published_on) FROM dbtse.articles
        WHERE published_on < coalesce(%(day)s::date, current_date + 2)
            AND (%(sources)s::text[] IS NULL OR source = ANY (%(sources)s::text[]))),
    (SELECT not_after FROM dbtse.undated_news
        WHERE not_after < coalesce(%(day)s::date, current_date + 2)
            AND (%(sources)s::text[] IS NULL OR source = ANY (%(sources)s::text[]))
        ORDER BY not_after DESC LIMIT 1)
);

-- name: day_after
SELECT least(
    (SELECT min(published_on) FROM dbtse.articles WHERE published_on > %(day)s),
    (SELECT not_after FROM dbtse.undated_news WHERE not_after > %(day)s ORDER BY not_after LIMIT 1)
);

-- name: reading
-- When `--new` was first used, and the latest day that it has shown.
SELECT min(s.shown_at) AS began, max(coalesce(a.published_on, a.not_after)) AS reached
FROM dbtse.shown_articles AS s JOIN dbtse.articles AS a USING (article_id);

-- name: stories
-- The day's stories, most widely told first. An article that the run lacks stands alone under its negated key.
-- With `since`, also those of the articles from that day on that were loaded after `began`.
WITH told AS (
    SELECT a.source, coalesce(
        (SELECT story_id FROM dbtse.story_members WHERE run_id = %(run_id)s AND article_id = a.article_id), -a.article_id
    ) AS story
    FROM (
        SELECT article_id, source FROM dbtse.articles WHERE published_on = %(day)s
        UNION ALL
        SELECT article_id, source FROM dbtse.undated_news
        WHERE day = %(day)s AND (not_after = %(day)s OR article_id = ANY (ARRAY(
            SELECT article_id FROM dbtse.estimates WHERE run_id = (SELECT dbtse.current_run('dates')) AND estimated_on = %(day)s
        )))
        UNION ALL
        SELECT article_id, source FROM dbtse.articles
        WHERE published_on >= %(since)s::date AND published_on < %(day)s AND ingested_at > %(began)s::timestamptz
        UNION ALL
        SELECT article_id, u.source FROM dbtse.undated_news AS u JOIN dbtse.articles USING (article_id)
        WHERE u.not_after >= %(since)s::date AND u.not_after < %(day)s AND ingested_at > %(began)s::timestamptz
    ) AS a
    WHERE %(sources)s::text[] IS NULL OR a.source = ANY (%(sources)s::text[])
)
SELECT story FROM told
GROUP BY story
HAVING NOT %(new)s OR NOT EXISTS (
    SELECT FROM dbtse.shown_articles
    WHERE article_id = ANY (
        ARRAY(SELECT article_id FROM dbtse.story_members WHERE run_id = %(run_id)s AND story_id = story) || -story
    )
)
ORDER BY count(DISTINCT source) DESC, count(*) DESC, story;

-- name: members
WITH members AS (
    SELECT wanted.story, s.article_id, s.is_representative, s.is_first, s.copy_of
    FROM unnest(%(stories)s::bigint[]) AS wanted (story), LATERAL (
        SELECT article_id, is_representative, is_first, copy_of FROM dbtse.current_stories WHERE story_id = wanted.story
        UNION ALL
        SELECT -wanted.story, true, false, NULL WHERE wanted.story < 0
    ) AS s
)
SELECT
    m.story, m.article_id, a.external_id, a.source, a.title, a.url, a.published_on, a.published_at,
    a.opening, m.is_representative, m.is_first, m.copy_of
FROM members AS m, LATERAL (
    SELECT external_id, source, title, url, published_on, published_at, identity, substr(body, 1, 400) AS opening
    FROM dbtse.articles WHERE article_id = m.article_id OFFSET 0
) AS a
ORDER BY m.story, a.published_on, a.published_at, a.source, a.identity;

-- name: mark_shown
INSERT INTO dbtse.shown_articles (article_id)
SELECT article_id FROM dbtse.articles WHERE article_id = ANY (%(ids)s::bigint[])
ON CONFLICT DO NOTHING;
