-- name: list
SELECT * FROM dbtse.feeds ORDER BY feed_id;

-- name: change
-- With other options, every item is read afresh at the next pull.
UPDATE dbtse.feeds
SET source = coalesce(%(source)s, source), date_order = coalesce(%(date_order)s, date_order),
    pages = coalesce(%(pages)s, pages), is_private = NULL, etag = NULL, last_modified = NULL, item_digests = '{}'
WHERE url = %(url)s;

-- name: add
INSERT INTO dbtse.feeds (url, source, pages, date_order)
VALUES (%(url)s, %(source)s, coalesce(%(pages)s, false), %(date_order)s);

-- name: remove
DELETE FROM dbtse.feeds WHERE feed_id = %(feed_id)s;

-- name: pulled
UPDATE dbtse.feeds
SET title = coalesce(title, %(title)s), etag = %(etag)s, last_modified = %(last_modified)s,
    item_digests = %(item_digests)s::bigint[], completed_links = %(completed_links)s::text[]
WHERE feed_id = %(feed_id)s;

-- name: tried
UPDATE dbtse.feeds
SET is_private = coalesce(is_private, %(is_private)s), error = %(error)s,
    pulled_at = CASE WHEN %(error)s::text IS NULL THEN now() ELSE pulled_at END
WHERE feed_id = %(feed_id)s;
