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
-- The other versions of these articles, which were rejected as conflicts, go with them.
WITH gone AS (
    DELETE FROM dbtse.articles WHERE article_id = ANY (%(ids)s::bigint[]) RETURNING identity, source, external_id, url
), versions AS (
    DELETE FROM dbtse.rejects
    WHERE CASE WHEN reason = %(conflict)s AND raw IS JSON THEN
        (raw::json ->> 'source', raw::json ->> 'external_id') IN (SELECT source, external_id FROM gone)
        OR raw::json ->> 'url' IN (SELECT url FROM gone)
    END
)
INSERT INTO dbtse.deleted_articles (identity, source) SELECT identity, source FROM gone
ON CONFLICT (identity) DO UPDATE SET deleted_at = now();

-- name: of_outlet
SELECT article_id FROM dbtse.articles WHERE source = %(source)s;

-- name: readmit
DELETE FROM dbtse.deleted_articles WHERE %(source)s::text IS NULL OR source = %(source)s;
