-- name: exact
-- Each query's k nearest candidates, by a scan of them all. Ties are all returned, for the caller to settle.
WITH candidate AS MATERIALIZED (
    SELECT v.article_id, v.vector
    FROM unnest(%(candidates)s::bigint[]) AS wanted (article_id), LATERAL (
        SELECT * FROM dbtse.vectors WHERE article_id = wanted.article_id AND space_id = %(space_id)s OFFSET 0
    ) AS v
)
SELECT q.article_id, found.article_id, found.similarity
FROM unnest(%(queries)s::bigint[]) AS wanted (article_id), LATERAL (
    SELECT * FROM dbtse.vectors WHERE article_id = wanted.article_id AND space_id = %(space_id)s OFFSET 0
) AS q, LATERAL (
    SELECT * FROM (SELECT c.article_id, -(c.vector <#> q.vector) AS similarity FROM candidate AS c OFFSET 0) AS scored
    WHERE similarity > 0 AND article_id <> q.article_id
    ORDER BY similarity DESC
    FETCH FIRST (%(k)s::integer) ROWS WITH TIES
) AS found;

-- name: pruned
-- The same from a shortlist, drawn from the space's own postings or from those of `list_candidates`.
SELECT q.article_id, found.article_id, found.similarity
FROM unnest(%(queries)s::bigint[]) AS wanted (article_id), LATERAL (
    SELECT * FROM dbtse.vectors WHERE article_id = wanted.article_id AND space_id = %(space_id)s OFFSET 0
) AS q, LATERAL (
    SELECT * FROM dbtse.shortlist(
        %(space_id)s::integer, %(index_id)s::integer, q.vector, q.key_terms, q.key_weights, %(k)s::integer
    ) AS s
    WHERE s.similarity > 0 AND s.article_id <> q.article_id
        AND (%(candidates)s::bigint[] IS NULL OR s.article_id = ANY (%(candidates)s::bigint[]))
    ORDER BY s.similarity DESC
    FETCH FIRST (%(k)s::integer) ROWS WITH TIES
) AS found;

-- name: list_candidates
-- Postings of the candidates alone, so that a shortlist is not spent on other articles.
INSERT INTO dbtse.postings (index_id, term_id, article_ids, weights)
SELECT %(index_id)s, entry.term_id, array_agg(wanted.article_id), array_agg(sqrt(entry.weight)::real)
FROM unnest(%(candidates)s::bigint[]) AS wanted (article_id), LATERAL (
    SELECT unnest(key_terms) AS term_id, unnest(key_weights) AS weight
    FROM dbtse.vectors WHERE article_id = wanted.article_id AND space_id = %(space_id)s OFFSET 0
) AS entry
GROUP BY entry.term_id;

-- name: unlist_candidates
DELETE FROM dbtse.postings WHERE index_id = %(index_id)s;

-- name: has_vector
SELECT EXISTS (
    SELECT FROM dbtse.vectors JOIN dbtse.spaces USING (space_id) WHERE article_id = %(article_id)s AND analyzer = 'auto'
);

-- name: similar
SELECT * FROM dbtse.similar_articles(%(article_id)s, %(k)s, %(exact)s, %(dated_only)s, %(other_outlets)s);

-- name: by_vector
SELECT * FROM dbtse.nearest_articles(
    %(vector)s::sparsevec, %(terms)s::integer[], %(weights)s::real[], %(k)s::integer, %(exact)s
);

-- name: languages
-- The languages of a spread of articles, the commonest first.
SELECT a.language
FROM (SELECT min(article_id) AS low, max(article_id) AS high FROM dbtse.articles) AS span,
    generate_series(low, high, (high - low) / 2000 + 1) AS probe (article_id), LATERAL (
        SELECT language FROM dbtse.articles WHERE article_id >= probe.article_id ORDER BY article_id LIMIT 1
    ) AS a
GROUP BY a.language
ORDER BY count(*) DESC, a.language;
