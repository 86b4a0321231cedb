-- name: known
-- Which of these identities are stored, and which were deleted on purpose.
SELECT wanted.identity, a.content_digest, a.record_digest,
    (SELECT true FROM dbtse.deleted_articles AS d WHERE d.identity = wanted.identity) AS deleted
FROM unnest(%(identities)b::bytea[]) AS wanted (identity)
LEFT JOIN LATERAL (
    SELECT content_digest, record_digest FROM dbtse.articles WHERE identity = wanted.identity OFFSET 0
) AS a ON true
WHERE a.content_digest IS NOT NULL OR EXISTS (SELECT FROM dbtse.deleted_articles AS d WHERE d.identity = wanted.identity);

-- name: by_identity
SELECT identity, url, convert_to(title, 'UTF8') AS title, convert_to(body, 'UTF8') AS body
FROM dbtse.articles WHERE identity = ANY (%(identities)b::bytea[]);

-- name: copy
COPY dbtse.articles (
    identity, content_digest, record_digest, title, body, extra, language, external_id, source, url, topic,
    collection, published_on, published_at, date_written, date_origin, not_before, not_after, fetched_at
) FROM STDIN (FORMAT binary);

-- name: replace
-- A corrected date stays, and the input's new date goes to the correction's record instead.
WITH correction AS (
    UPDATE dbtse.date_corrections AS c
    SET given_on = %(published_on)s, given_at = %(published_at)s, given_origin = %(date_origin)s
    FROM dbtse.articles AS a
    WHERE a.identity = %(identity)s AND c.article_id = a.article_id
    RETURNING 1
)
UPDATE dbtse.articles SET
    content_digest = %(content_digest)s, record_digest = %(record_digest)s,
    title = convert_from(%(title)s, 'UTF8'), body = convert_from(%(body)s, 'UTF8'),
    extra = convert_from(substr(%(extra)s::bytea, 2), 'UTF8')::jsonb,
    language = %(language)s, external_id = %(external_id)s, source = %(source)s, url = %(url)s, topic = %(topic)s,
    published_on = CASE WHEN corrected THEN published_on ELSE %(published_on)s END,
    published_at = CASE WHEN corrected THEN published_at ELSE %(published_at)s END,
    date_origin = CASE WHEN corrected THEN date_origin ELSE %(date_origin)s END,
    date_written = %(date_written)s, not_before = %(not_before)s, not_after = %(not_after)s,
    fetched_at = %(fetched_at)s
FROM (SELECT EXISTS (SELECT FROM correction) AS corrected) AS c
WHERE identity = %(identity)s;

-- name: gather_statistics
ANALYZE (SKIP_LOCKED) dbtse.articles (article_id, external_id, source, published_on, language, topic, revision),
    dbtse.term_counts (article_id, space_id), dbtse.vectors (article_id, space_id),
    dbtse.terms (space_id, term_id), dbtse.postings (index_id, term_id);

-- name: find
-- The articles that an id may name: as it stands, as OUTLET:ID cut at any colon, or as #ARTICLE_ID.
SELECT a.article_id, a.external_id, a.source, wanted.preference
FROM unnest(%(sources)s::text[], %(ids)s::text[]) WITH ORDINALITY AS wanted (source, id, preference)
JOIN dbtse.articles AS a ON a.external_id = wanted.id AND (wanted.source IS NULL OR a.source = wanted.source)
UNION ALL
SELECT article_id, external_id, source, NULL FROM dbtse.articles WHERE article_id = %(article_id)s::bigint
ORDER BY preference, article_id;

-- name: find_by_url
SELECT article_id, external_id, source, 0 AS preference FROM dbtse.articles WHERE url = %(url)s ORDER BY article_id;

-- name: facts
-- What a corpus holds beside terms, in the order of the identity hash. Days are Python ordinals.
SELECT
    article_id,
    coalesce(published_on - DATE '0001-01-01' + 1, 0),
    coalesce(date_part('epoch', published_at), 'NaN'),
    coalesce(not_before - DATE '0001-01-01' + 1, 0),
    coalesce(not_after - DATE '0001-01-01' + 1, 0),
    coalesce(source, ''), topic, language
FROM dbtse.articles
WHERE %(ids)s::bigint[] IS NULL OR article_id = ANY (%(ids)s::bigint[])
ORDER BY identity;

-- name: texts
-- substr counts characters one by one, so it is spared the bodies that are short enough anyway.
SELECT a.title, a.body
FROM unnest(%(ids)s::bigint[]) WITH ORDINALITY AS wanted (article_id, place), LATERAL (
    SELECT title, CASE WHEN octet_length(body) > %(chars)s::integer THEN substr(body, 1, %(chars)s::integer) ELSE body END AS body
    FROM dbtse.articles WHERE article_id = wanted.article_id OFFSET 0
) AS a
ORDER BY wanted.place;

-- name: revision
-- No stored article has a higher revision than this.
SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM dbtse.revisions;

-- name: totals
SELECT
    count(*) AS articles, count(published_on) AS dated, count(topic) AS labelled,
    min(published_on) AS first_day, max(published_on) AS last_day
FROM dbtse.articles;

-- name: status
WITH groups AS (
    SELECT source, language, count(*) AS articles, count(published_on) AS dated,
        min(published_on) AS first_day, max(published_on) AS last_day
    FROM dbtse.articles GROUP BY source, language
)
SELECT
    coalesce(sum(articles), 0)::bigint AS articles, coalesce(sum(dated), 0)::bigint AS dated,
    count(DISTINCT source) AS outlets, min(first_day) AS first_day, max(last_day) AS last_day,
    ARRAY(SELECT language FROM groups GROUP BY language ORDER BY sum(articles) DESC, language) AS languages,
    (
        SELECT coalesce(sum(pg_total_relation_size(oid)), 0)::bigint FROM pg_class
        WHERE relnamespace = 'dbtse'::regnamespace AND relkind = 'r'
    ) AS bytes
FROM groups;
