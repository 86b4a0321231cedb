-- name: forget
DELETE FROM dbtse.rejects WHERE file IN (SELECT unnest(%(files)s::text[]));

-- name: copy
COPY dbtse.rejects (line, reason, raw, file) FROM STDIN;
