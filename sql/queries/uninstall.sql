-- name: objects
-- The objects in the schema that have one of our names, each as DROP wants it written.
SELECT CASE c.relkind WHEN 'v' THEN 'VIEW' WHEN 'S' THEN 'SEQUENCE' WHEN 'c' THEN 'TYPE' ELSE 'TABLE' END AS kind,
    c.oid::regclass::text AS name
FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
WHERE n.nspname = 'dbtse' AND c.relkind IN ('r', 'p', 'v', 'S', 'c') AND c.relname = ANY (%(names)s::text[])
UNION ALL
SELECT 'ROUTINE', p.oid::regprocedure::text
FROM pg_proc AS p JOIN pg_namespace AS n ON n.oid = p.pronamespace
WHERE n.nspname = 'dbtse' AND p.proname = ANY (%(names)s::text[])
ORDER BY kind DESC, name;

-- name: dependents
-- What others have built on those objects: views, foreign keys, functions.
WITH ours AS (
    SELECT 'pg_class'::regclass AS classid, c.oid FROM pg_class AS c
    WHERE c.relnamespace = 'dbtse'::regnamespace AND c.relname = ANY (%(names)s::text[])
    UNION ALL
    SELECT 'pg_proc'::regclass, p.oid FROM pg_proc AS p
    WHERE p.pronamespace = 'dbtse'::regnamespace AND p.proname = ANY (%(names)s::text[])
)
SELECT DISTINCT pg_describe_object(owner.classid, owner.oid, 0) AS name
FROM pg_depend AS d
JOIN ours ON (ours.classid, ours.oid) = (d.refclassid, d.refobjid)
JOIN LATERAL (
    SELECT 'pg_class'::regclass, ev_class FROM pg_rewrite WHERE d.classid = 'pg_rewrite'::regclass AND oid = d.objid
    UNION ALL
    SELECT 'pg_class'::regclass, conrelid FROM pg_constraint WHERE d.classid = 'pg_constraint'::regclass AND oid = d.objid
    UNION ALL
    SELECT 'pg_proc'::regclass, d.objid WHERE d.classid = 'pg_proc'::regclass
) AS owner (classid, oid) ON (owner.classid, owner.oid) NOT IN (SELECT classid, oid FROM ours)
ORDER BY name;

-- name: drop_schema
DROP SCHEMA dbtse;
