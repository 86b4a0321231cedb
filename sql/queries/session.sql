-- name: configure
-- Our statements name `dbtse` in full and find pgvector wherever it was installed. A run holds its
-- transaction while it computes, so a server-wide idle limit must not end it. Long articles load
-- several times faster with lz4, where the server has it. The driver reads times in one style only.
SELECT
    pg_catalog.set_config('search_path', pg_catalog.concat_ws(', ', 'pg_catalog', (
        SELECT pg_catalog.quote_ident(n.nspname)
        FROM pg_catalog.pg_extension AS e JOIN pg_catalog.pg_namespace AS n ON n.oid = e.extnamespace
        WHERE e.extname = 'vector'
    )), false),
    pg_catalog.set_config('DateStyle', 'ISO', false),
    pg_catalog.set_config('IntervalStyle', 'postgres', false),
    pg_catalog.set_config('jit', 'off', false),
    pg_catalog.set_config('work_mem', '64MB', false),
    pg_catalog.set_config('default_transaction_isolation', 'read committed', false),
    pg_catalog.set_config('idle_in_transaction_session_timeout', '0', false),
    (
        SELECT pg_catalog.set_config(name, 'lz4', false) FROM pg_catalog.pg_settings
        WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals)
    );

-- name: users_search_path
SELECT set_config('search_path', concat_ws(', ', nullif(reset_val, ''), 'dbtse'), false)
FROM pg_settings WHERE name = 'search_path';

-- name: try_lock
-- The writers' lock, which sql/api/10_archive.sql also takes for plain SQL. The key spells "dbtse".
SELECT pg_try_advisory_xact_lock(431148528485);

-- name: lock
SELECT pg_advisory_xact_lock(431148528485);

-- name: sample_lightly
SELECT set_config('default_statistics_target', '10', true);
