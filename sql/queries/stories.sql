-- name: in_scope
-- The articles of a day and of some outlets. Either may be left open.
SELECT article_id FROM dbtse.articles
WHERE (%(day)s::date IS NULL OR published_on = %(day)s::date)
    AND (%(sources)s::text[] IS NULL OR source = ANY (%(sources)s::text[]));

-- name: scope_totals
SELECT count(*) AS articles, count(*) - count(published_on) AS undated, count(DISTINCT source) AS outlets
FROM dbtse.articles
WHERE (%(day)s::date IS NULL OR published_on = %(day)s::date)
    AND (%(sources)s::text[] IS NULL OR source = ANY (%(sources)s::text[]));

-- name: absent_sources
SELECT name FROM unnest(%(sources)s::text[]) AS name
WHERE NOT coalesce((SELECT true FROM dbtse.articles WHERE source = name LIMIT 1), false);

-- name: commonest_sources
SELECT source FROM dbtse.articles WHERE source IS NOT NULL GROUP BY source ORDER BY count(*) DESC, source;

-- name: revised
SELECT article_id FROM dbtse.articles WHERE revision > %(revision)s;

-- name: near_in_time
-- The articles within some days of these, from some outlets or all.
SELECT article_id FROM dbtse.articles
WHERE published_on = ANY (ARRAY(
        SELECT DISTINCT asked.published_on + step
        FROM (SELECT DISTINCT published_on FROM dbtse.articles WHERE article_id = ANY (%(ids)s::bigint[])) AS asked,
            generate_series(-%(days)s::integer, %(days)s::integer) AS step
    ))
    AND (%(sources)s::text[] IS NULL OR source = ANY (%(sources)s::text[]));

-- name: near_in_content
-- These articles' neighbours, where one of the two has no date to find the other by.
SELECT DISTINCT near.article_id
FROM dbtse.articles AS a, dbtse.similar_articles(a.article_id, %(k)s::integer) AS near
WHERE a.article_id = ANY (%(ids)s::bigint[]) AND (a.published_on IS NULL OR near.published_on IS NULL);

-- name: any_undated
SELECT EXISTS (SELECT FROM dbtse.articles WHERE published_on IS NULL);

-- name: sample
SELECT article_id FROM dbtse.articles ORDER BY identity LIMIT %(size)s;

-- name: fellows
-- Every article in a story with one of these.
SELECT article_id FROM dbtse.story_members
WHERE run_id = %(run_id)s AND story_id IN (
    SELECT story_id FROM dbtse.story_members WHERE run_id = %(run_id)s AND article_id = ANY (%(ids)s::bigint[])
);

-- name: members
SELECT article_id, story_id, is_representative, coalesce(copy_of, article_id) FROM dbtse.story_members
WHERE run_id = %(run_id)s AND article_id = ANY (%(ids)s::bigint[]);

-- name: matches
SELECT left_id, right_id, similarity FROM dbtse.matches
WHERE run_id = %(run_id)s AND left_id = ANY (%(ids)s::bigint[]);

-- name: merges
SELECT article_id, merged_into, similarity FROM dbtse.merges
WHERE run_id = %(run_id)s AND article_id = ANY (%(ids)s::bigint[]);

-- name: carry_over
-- The results of all but these articles, which make whole stories, and the record of merged stories.
WITH replaced AS MATERIALIZED (SELECT unnest(%(ids)s::bigint[]) AS id),
members AS (
    INSERT INTO dbtse.story_members (run_id, article_id, story_id, copy_of, is_representative)
    SELECT %(run_id)s, article_id, story_id, copy_of, is_representative FROM dbtse.story_members
    WHERE run_id = %(earlier)s AND NOT EXISTS (SELECT FROM replaced WHERE id = article_id)
), pairs AS (
    INSERT INTO dbtse.matches (run_id, left_id, right_id, similarity)
    SELECT %(run_id)s, left_id, right_id, similarity FROM dbtse.matches
    WHERE run_id = %(earlier)s AND NOT EXISTS (SELECT FROM replaced WHERE id = left_id)
), leftovers AS (
    INSERT INTO dbtse.merges (run_id, article_id, merged_into, similarity)
    SELECT %(run_id)s, article_id, merged_into, similarity FROM dbtse.merges
    WHERE run_id = %(earlier)s AND NOT EXISTS (SELECT FROM replaced WHERE id = article_id)
)
INSERT INTO dbtse.story_merges (run_id, story_id, merged_into, merged_at)
SELECT %(run_id)s, story_id, merged_into, merged_at FROM dbtse.story_merges WHERE run_id = %(earlier)s;

-- name: clear
WITH members AS (
    DELETE FROM dbtse.story_members WHERE run_id = %(run_id)s AND article_id = ANY (%(ids)s::bigint[])
), pairs AS (
    DELETE FROM dbtse.matches WHERE run_id = %(run_id)s AND left_id = ANY (%(ids)s::bigint[])
)
DELETE FROM dbtse.merges WHERE run_id = %(run_id)s AND article_id = ANY (%(ids)s::bigint[]);

-- name: reserve_ids
-- Returns the last of so many unused story ids. The writers' lock keeps the two steps together.
SELECT setval('dbtse.story_ids', nextval('dbtse.story_ids') + %(count)s - 1);

-- name: copy_members
COPY dbtse.story_members (run_id, article_id, story_id, copy_of, is_representative) FROM STDIN (FORMAT binary);

-- name: copy_matches
COPY dbtse.matches (run_id, left_id, right_id, similarity) FROM STDIN (FORMAT binary);

-- name: copy_merges
COPY dbtse.merges (run_id, article_id, merged_into, similarity) FROM STDIN (FORMAT binary);

-- name: record_merged_stories
-- Earlier merges into a story that now ends move on with it, so that one look-up always suffices.
WITH ended AS (
    SELECT * FROM unnest(%(ended)s::bigint[], %(heirs)s::bigint[]) AS ended (story_id, heir)
), earlier AS (
    UPDATE dbtse.story_merges AS g SET merged_into = ended.heir
    FROM ended WHERE g.run_id = %(run_id)s AND g.merged_into = ended.story_id
)
INSERT INTO dbtse.story_merges (run_id, story_id, merged_into) SELECT %(run_id)s, story_id, heir FROM ended;

-- name: store_model
INSERT INTO dbtse.story_models (run_id, model) VALUES (%(run_id)s, %(model)s::jsonb);

-- name: model
SELECT model FROM dbtse.story_models WHERE run_id = %(run_id)s;

-- name: gather_statistics
ANALYZE (SKIP_LOCKED) dbtse.story_members, dbtse.matches, dbtse.merges, dbtse.story_merges;

-- name: corrections
SELECT
    correction_id, bool_or(action = 'join') AS joins, min(corrected_at) AS corrected_at,
    coalesce(array_agg(article_id ORDER BY identity) FILTER (WHERE action <> 'stay'), '{}') AS articles,
    coalesce(array_agg(article_id ORDER BY identity) FILTER (WHERE action = 'stay'), '{}') AS apart_from
FROM dbtse.story_corrections JOIN dbtse.articles USING (article_id)
GROUP BY correction_id
ORDER BY correction_id;

-- name: add_correction
INSERT INTO dbtse.story_corrections (correction_id, article_id, action)
SELECT (SELECT coalesce(max(correction_id), 0) + 1 FROM dbtse.story_corrections), *
FROM unnest(%(ids)s::bigint[], %(actions)s::text[]);

-- name: forget_correction
DELETE FROM dbtse.story_corrections WHERE correction_id = %(correction_id)s::bigint;

-- name: story_of
SELECT story_id FROM dbtse.current_stories WHERE article_id = %(article_id)s;

-- name: partners
-- Those of the others that are paired or merged with this article.
WITH links (one, other, similarity, relation) AS (
    SELECT left_id, right_id, similarity, 'match' FROM dbtse.matches
    WHERE run_id = %(run_id)s AND left_id = ANY (%(others)s::bigint[] || %(article_id)s::bigint)
    UNION ALL
    SELECT article_id, merged_into, similarity, 'merge' FROM dbtse.merges
    WHERE run_id = %(run_id)s AND article_id = ANY (%(others)s::bigint[] || %(article_id)s::bigint)
)
SELECT CASE WHEN one = %(article_id)s THEN other ELSE one END AS article_id, similarity, relation
FROM links WHERE %(article_id)s IN (one, other);

-- name: shared_terms
-- This article's cosine with each of the others, and the eight terms that add most to it.
WITH entries AS MATERIALIZED (
    SELECT v.article_id, v.space_id, e.term_id, e.weight
    FROM dbtse.vectors AS v, dbtse.term_entries(v.vector) AS e
    WHERE v.article_id = ANY (%(others)s::bigint[] || %(article_id)s::bigint)
        AND v.space_id = (SELECT space_id FROM dbtse.spaces WHERE analyzer = %(analyzer)s)
), own AS MATERIALIZED (
    SELECT term_id, weight, (SELECT term FROM dbtse.terms AS t WHERE (t.space_id, t.term_id) = (e.space_id, e.term_id))
    FROM entries AS e WHERE article_id = %(article_id)s
)
SELECT
    other.article_id, least(sum(own.weight * other.weight), 1) AS similarity,
    (array_agg(own.term ORDER BY own.weight * other.weight DESC, own.term))[1:8] AS terms
FROM own JOIN entries AS other USING (term_id)
GROUP BY other.article_id;

-- name: is_corrected
SELECT EXISTS (SELECT FROM dbtse.story_corrections WHERE article_id = %(article_id)s AND action <> 'stay');

-- name: names
SELECT article_id, external_id, source FROM dbtse.articles;

-- name: set_revision
-- A limited run has seen no more of the archive than the run that it took over from.
UPDATE dbtse.runs SET revision = %(revision)s WHERE run_id = %(run_id)s;
