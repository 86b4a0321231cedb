-- name: installed
SELECT EXISTS (
    SELECT FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
    WHERE n.nspname = 'dbtse' AND c.relname = 'installation'
);

-- name: version
SELECT version_num AS revision, release, api_digest FROM dbtse.alembic_version, dbtse.installation;

-- name: record_version
INSERT INTO dbtse.installation (release, api_digest) VALUES (%(release)s, %(api_digest)s)
ON CONFLICT (only_row) DO UPDATE SET release = excluded.release, api_digest = excluded.api_digest;

-- name: prerequisites
-- What the server and the role offer, with names quoted for the statements that an error suggests.
SELECT
    current_setting('server_version_num')::integer / 10000 AS major,
    current_setting('server_encoding') AS encoding,
    quote_ident(current_user) AS role,
    quote_ident(current_database()) AS database,
    EXISTS (SELECT FROM pg_available_extensions WHERE name = 'vector') AS vector_available,
    vector.extversion AS vector_version,
    vector.extnamespace::regnamespace::text AS vector_schema,
    has_schema_privilege(vector.extnamespace, 'USAGE') AS vector_usable,
    ours.oid IS NOT NULL AS has_schema,
    has_schema_privilege(ours.oid, 'CREATE') AND has_schema_privilege(ours.oid, 'USAGE') AS schema_usable,
    has_database_privilege(current_database(), 'CREATE') AS may_create_schema
FROM (VALUES (1)) AS one
LEFT JOIN pg_extension AS vector ON vector.extname = 'vector'
LEFT JOIN pg_namespace AS ours ON ours.nspname = 'dbtse';

-- name: create_extension
CREATE EXTENSION vector SCHEMA public;

-- name: create_schema
CREATE SCHEMA dbtse;

-- name: has_database
SELECT EXISTS (SELECT FROM pg_database WHERE datname = %(database)s);

-- name: end_sessions
SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = ANY (%(databases)s::text[]);

-- name: in_use
-- Whether the database holds anything that a restore would lose: a row of ours, or a relation of the user's.
SELECT EXISTS (
    SELECT FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
    WHERE n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' AND CASE
        WHEN n.nspname <> 'dbtse' THEN true
        ELSE c.relkind = 'r' AND c.relname NOT IN ('installation', 'alembic_version') AND pg_relation_size(c.oid) > 0
    END
);
