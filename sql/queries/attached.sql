-- name: list
SELECT * FROM dbtse.attached_tables ORDER BY name;

-- name: save
INSERT INTO dbtse.attached_tables (name, key_columns, columns, source, date_order, time_zone)
VALUES (
    %(name)s, %(key_columns)s::text[], %(columns)s::jsonb, %(source)s, %(date_order)s,
    coalesce(%(time_zone)s, (SELECT time_zone FROM dbtse.attached_tables WHERE name = %(name)s), current_setting('TimeZone'))
)
ON CONFLICT (name) DO UPDATE SET key_columns = excluded.key_columns, columns = excluded.columns,
    source = excluded.source, date_order = excluded.date_order, time_zone = excluded.time_zone
RETURNING *;

-- name: find
-- By name alone, since the table itself may be gone.
SELECT * FROM dbtse.attached_tables
WHERE parse_ident(%(name)s) IN (parse_ident(name), (parse_ident(name))[2:]);

-- name: keys
SELECT external_id, article_id FROM dbtse.articles WHERE collection = %(name)s;

-- name: delete_articles
DELETE FROM dbtse.articles WHERE article_id IN (SELECT unnest(%(ids)s::bigint[]));

-- name: synced
UPDATE dbtse.attached_tables SET synced_at = now() WHERE name = %(name)s;

-- name: remove
DELETE FROM dbtse.attached_tables WHERE name = %(name)s;
