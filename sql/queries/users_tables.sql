-- name: settings
SELECT current_setting('search_path') AS search_path, current_setting('TimeZone') AS time_zone,
    (SELECT nullif(reset_val, '""') FROM pg_settings WHERE name = 'search_path') AS users_path;

-- name: set
-- Until the transaction ends. A key's text form must not depend on the client that asks.
SELECT set_config('search_path', %(search_path)s, true), set_config('TimeZone', %(time_zone)s, true),
    set_config('bytea_output', 'hex', true);

-- name: find
-- Through the catalogue, which answers even where a missing grant would make a cast to regclass fail.
SELECT c.oid::bigint, n.nspname::text AS schema, c.relname::text AS table_name,
    quote_ident(n.nspname) AS quoted_schema, quote_ident(n.nspname) || '.' || quote_ident(c.relname) AS name,
    has_schema_privilege(n.oid, 'USAGE') AS schema_usable, quote_ident(current_user) AS role
FROM parse_ident(%(name)s) AS parts, pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relname = parts[cardinality(parts)]
    AND CASE cardinality(parts)
        WHEN 1 THEN n.nspname = %(default_schema)s::text OR n.nspname = ANY (current_schemas(false))
        WHEN 2 THEN n.nspname = parts[1]
    END
ORDER BY n.nspname IS NOT DISTINCT FROM %(default_schema)s::text DESC, array_position(current_schemas(false), n.nspname)
LIMIT 1;

-- name: columns
SELECT a.attname::text AS name, quote_ident(a.attname) AS quoted, t.typcategory = 'S' AS is_text,
    has_column_privilege(a.attrelid, a.attnum, 'SELECT') AS readable,
    EXISTS (
        SELECT FROM pg_constraint AS k WHERE k.conrelid = a.attrelid AND k.contype = 'p' AND a.attnum = ANY (k.conkey)
    ) AS in_primary_key
FROM pg_attribute AS a JOIN pg_type AS t ON t.oid = a.atttypid
WHERE a.attrelid = %(oid)s::bigint::oid AND a.attnum > 0 AND NOT a.attisdropped
ORDER BY a.attnum;
