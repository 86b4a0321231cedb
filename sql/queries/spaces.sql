-- name: get
SELECT space_id, analyzer, articles, drift, revision FROM dbtse.spaces WHERE analyzer = %(analyzer)s;

-- name: create
INSERT INTO dbtse.spaces (analyzer) VALUES (%(analyzer)s) RETURNING space_id, analyzer, articles, drift, revision;

-- name: record
UPDATE dbtse.spaces SET articles = %(articles)s, drift = %(drift)s, revision = %(revision)s
WHERE space_id = %(space_id)s AND analyzer = %(analyzer)s;

-- name: uncounted
-- The articles that have no term counts yet, with the size of their text and their language.
SELECT article_id, octet_length(title) + octet_length(body), language
FROM dbtse.articles AS a
WHERE revision > %(revision)s AND NOT coalesce(
    (SELECT true FROM dbtse.term_counts AS c WHERE c.article_id = a.article_id AND c.space_id = %(space_id)s), false
)
ORDER BY article_id;

-- name: texts
SELECT a.article_id, a.text, a.language
FROM unnest(%(ids)s::bigint[]) AS wanted (article_id), LATERAL (
    SELECT article_id, textsend(title || E'\n' || body) AS text, language
    FROM dbtse.articles WHERE article_id = wanted.article_id OFFSET 0
) AS a;

-- name: counted
SELECT article_id FROM dbtse.term_counts WHERE space_id = %(space_id)s ORDER BY article_id;

-- name: counts
SELECT (SELECT counts FROM dbtse.term_counts WHERE article_id = wanted.article_id AND space_id = %(space_id)s)
FROM unnest(%(ids)s::bigint[]) WITH ORDINALITY AS wanted (article_id, place)
ORDER BY wanted.place;

-- name: copy_counts
COPY dbtse.term_counts (article_id, space_id, counts) FROM STDIN (FORMAT binary);

-- name: add_to_terms
-- Raises the df of the terms that are already there, and says which those are.
UPDATE dbtse.terms AS t SET articles = t.articles + more.articles
FROM unnest(%(ids)s::integer[], %(articles)s::integer[]) AS more (term_id, articles)
WHERE t.space_id = %(space_id)s AND t.term_id = more.term_id
RETURNING t.term_id;

-- name: copy_terms
COPY dbtse.terms (space_id, term_id, articles, term) FROM STDIN (FORMAT binary);

-- name: vocabulary
SELECT term_id, articles, term FROM dbtse.terms WHERE space_id = %(space_id)s ORDER BY term_id;

-- name: some_terms
SELECT t.term_id, t.articles, t.term
FROM unnest(%(ids)s::integer[]) AS wanted (term_id), LATERAL (
    SELECT * FROM dbtse.terms WHERE space_id = %(space_id)s AND term_id = wanted.term_id OFFSET 0
) AS t
ORDER BY t.term_id;

-- name: clear_vectors
WITH unlisted AS (DELETE FROM dbtse.postings WHERE index_id = %(space_id)s)
DELETE FROM dbtse.vectors WHERE space_id = %(space_id)s;

-- name: copy_vectors
COPY dbtse.vectors (article_id, space_id, vector, key_terms, key_weights) FROM STDIN (FORMAT binary);

-- name: copy_postings
COPY dbtse.postings (index_id, term_id, article_ids, weights) FROM STDIN (FORMAT binary);
