-- Where articles come from, and what was turned away.

COMMENT ON TABLE dbtse.rejects IS 'Records that did not become articles. Loading a file again replaces its rejects.';
COMMENT ON COLUMN dbtse.rejects.file IS 'An absolute path, a URL, an attached table, or ''standard input''.';
COMMENT ON COLUMN dbtse.rejects.line IS 'The first line, or the position in a format without lines. Null for a whole file.';
COMMENT ON COLUMN dbtse.rejects.raw IS 'The record as written, or as JSON if it could be parsed; cut at about a million characters.';

COMMENT ON TABLE dbtse.feeds IS 'The feeds that `dbtse feeds pull` and `dbtse update` fetch.';
COMMENT ON COLUMN dbtse.feeds.source IS 'The outlet that you named, if any.';
COMMENT ON COLUMN dbtse.feeds.title IS 'The feed''s title when first read. It stays the outlet, so that a renamed feed adds no copies.';
COMMENT ON COLUMN dbtse.feeds.pages IS 'Whether the linked pages'' text is fetched.';
COMMENT ON COLUMN dbtse.feeds.is_private IS 'Whether the host was on a private network when first reached. A public one must stay public.';
COMMENT ON COLUMN dbtse.feeds.item_digests IS 'Hashes of the items of the last pull that need no more work.';
COMMENT ON COLUMN dbtse.feeds.completed_links IS 'The links of the last pull whose pages'' text is stored.';
COMMENT ON COLUMN dbtse.feeds.pulled_at IS 'The last pull that succeeded.';
COMMENT ON COLUMN dbtse.feeds.error IS 'Why the last pull failed, or null.';

COMMENT ON TABLE dbtse.attached_tables IS 'Your tables and views that `dbtse sync` and `dbtse update` follow.';
COMMENT ON COLUMN dbtse.attached_tables.name IS 'Qualified and quoted. Its articles have it as their collection.';
COMMENT ON COLUMN dbtse.attached_tables.key_columns IS 'Cast to text, these are an article''s external_id.';
COMMENT ON COLUMN dbtse.attached_tables.columns IS 'The column that fills each field.';
COMMENT ON COLUMN dbtse.attached_tables.time_zone IS 'The zone in which a timestamptz falls on its calendar day.';
