-- name: set_date
WITH kept AS (
    INSERT INTO dbtse.date_corrections (article_id, given_on, given_at, given_origin)
    SELECT article_id, published_on, published_at, date_origin FROM dbtse.articles WHERE article_id = %(article_id)s
    ON CONFLICT (article_id) DO UPDATE SET corrected_at = now()
)
UPDATE dbtse.articles SET published_on = %(day)s, published_at = NULL, date_origin = 'correction'
WHERE article_id = %(article_id)s;

-- name: restore_date
WITH undone AS (DELETE FROM dbtse.date_corrections WHERE article_id = %(article_id)s RETURNING *)
UPDATE dbtse.articles AS a SET published_on = given_on, published_at = given_at, date_origin = given_origin
FROM undone WHERE a.article_id = undone.article_id;

-- name: delete
WITH gone AS (
    DELETE FROM dbtse.articles WHERE article_id = ANY (%(ids)s::bigint[]) RETURNING identity, source
)
INSERT INTO dbtse.deleted_articles (identity, source) SELECT identity, source FROM gone
ON CONFLICT (identity) DO UPDATE SET deleted_at = now();

-- name: of_outlet
SELECT article_id FROM dbtse.articles WHERE source = %(source)s;

-- name: readmit
DELETE FROM dbtse.deleted_articles WHERE %(source)s::text IS NULL OR source = %(source)s;
