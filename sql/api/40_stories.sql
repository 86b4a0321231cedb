-- The results of matching runs.

COMMENT ON TABLE dbtse.story_members IS 'The story of each article that a run covers.';
COMMENT ON TABLE dbtse.matches IS 'Pairs within a story, one-to-one between any two outlets.';
COMMENT ON TABLE dbtse.merges IS 'Articles in no pair that the hungarian method attached to a paired one.';
COMMENT ON TABLE dbtse.story_merges IS 'Story ids that ended, up to each run, and the story that has their articles.';
COMMENT ON TABLE dbtse.story_models IS 'What each run chose from the data, such as its cut. Updates reuse it.';
COMMENT ON TABLE dbtse.story_corrections IS 'Your joins and splits, which every run applies in order.';
COMMENT ON COLUMN dbtse.story_corrections.action IS '''join'', or for a split, whether the article is to ''leave'' or ''stay''.';
COMMENT ON TABLE dbtse.shown_articles IS 'The articles whose stories `dbtse digest --new` has shown.';

CREATE OR REPLACE VIEW dbtse.current_matches AS
SELECT
    l.external_id AS left_external_id, r.external_id AS right_external_id, p.similarity,
    l.article_id AS left_article_id, r.article_id AS right_article_id,
    l.source AS left_source, r.source AS right_source, m.story_id
FROM dbtse.matches AS p
JOIN dbtse.articles AS l ON l.article_id = p.left_id
JOIN dbtse.articles AS r ON r.article_id = p.right_id
LEFT JOIN dbtse.story_members AS m ON m.run_id = p.run_id AND m.article_id = p.left_id
WHERE p.run_id = (SELECT dbtse.current_run('stories'));
COMMENT ON VIEW dbtse.current_matches IS 'Pairs that tell the same story, one-to-one between any two outlets.';
COMMENT ON COLUMN dbtse.current_matches.similarity IS 'The cosine of the two articles'' term vectors.';

CREATE OR REPLACE VIEW dbtse.current_stories AS
SELECT
    m.story_id, m.article_id, a.external_id, m.is_representative,
    a.source, a.published_on, a.published_at, a.title, a.url, m.copy_of,
    a.published_on IS NOT NULL AND NOT EXISTS (
        SELECT FROM dbtse.story_members AS fellow JOIN dbtse.articles AS f USING (article_id)
        WHERE fellow.run_id = m.run_id AND fellow.story_id = m.story_id
            AND coalesce(f.published_at < a.published_at, f.published_on < a.published_on)
    ) AS is_first
FROM dbtse.story_members AS m
JOIN dbtse.articles AS a USING (article_id)
WHERE m.run_id = (SELECT dbtse.current_run('stories'));
COMMENT ON VIEW dbtse.current_stories IS 'Each article with its story. An article that matches none is a story by itself.';
COMMENT ON COLUMN dbtse.current_stories.story_id IS 'Stable across runs and updates. See current_story_merges.';
COMMENT ON COLUMN dbtse.current_stories.is_representative IS 'True for exactly one article of each story.';
COMMENT ON COLUMN dbtse.current_stories.copy_of IS 'For a verbatim copy, the article_id of the earliest with that text.';
COMMENT ON COLUMN dbtse.current_stories.is_first IS 'No article of the story is known to be earlier. Without times of day, several tie.';

CREATE OR REPLACE VIEW dbtse.current_story_summaries AS
SELECT
    story_id,
    min(article_id) FILTER (WHERE is_representative) AS representative_id,
    min(title) FILTER (WHERE is_representative) AS title,
    count(*) AS articles,
    count(copy_of) AS copies,
    array_remove(array_agg(DISTINCT source), NULL) AS sources,
    array_remove(array_agg(DISTINCT CASE WHEN is_first THEN source END), NULL) AS first_sources,
    min(published_on) AS first_day,
    max(published_on) AS last_day
FROM dbtse.current_stories
GROUP BY story_id;
COMMENT ON VIEW dbtse.current_story_summaries IS 'One row a story: its representative, its outlets, and who published first.';
COMMENT ON COLUMN dbtse.current_story_summaries.first_sources IS 'Who published first: several, if the dates cannot tell them apart.';

CREATE OR REPLACE VIEW dbtse.current_story_merges AS
SELECT story_id, merged_into, merged_at
FROM dbtse.story_merges
WHERE run_id = (SELECT dbtse.current_run('stories'));
COMMENT ON VIEW dbtse.current_story_merges IS 'Each story id that has ended, and the story that now has its articles.';

CREATE OR REPLACE VIEW dbtse.undated_news AS
SELECT a.article_id, a.source, a.not_after, coalesce(a.not_after, (
    SELECT e.estimated_on FROM dbtse.estimates AS e
    WHERE e.run_id = (SELECT dbtse.current_run('dates')) AND e.article_id = a.article_id AND e.confidence >= 0.8
)) AS day
FROM dbtse.articles AS a
WHERE a.published_on IS NULL AND NOT coalesce((
    SELECT true FROM dbtse.story_members AS own JOIN dbtse.current_stories AS fellow USING (story_id)
    WHERE own.run_id = (SELECT dbtse.current_run('stories')) AND own.article_id = a.article_id
        AND fellow.published_on IS NOT NULL
    LIMIT 1
), false);
COMMENT ON VIEW dbtse.undated_news IS 'The digest''s day for an article whose story has no date: not_after, else a confident estimate.';

CREATE OR REPLACE FUNCTION dbtse.clear_stories_of_runs() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM dbtse.story_members WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.matches WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.merges WHERE run_id IN (SELECT run_id FROM old_rows);
    DELETE FROM dbtse.story_merges WHERE run_id IN (SELECT run_id FROM old_rows);
    RETURN NULL;
END $$;
COMMENT ON FUNCTION dbtse.clear_stories_of_runs IS 'Trigger: stands in for foreign keys, which would slow every run.';
CREATE OR REPLACE TRIGGER clear_stories AFTER DELETE ON dbtse.runs
REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION dbtse.clear_stories_of_runs();

CREATE OR REPLACE FUNCTION dbtse.clear_stories_of_articles() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    touched bigint[];
BEGIN
    WITH gone AS (
        DELETE FROM dbtse.story_members
        WHERE run_id IN (SELECT run_id FROM dbtse.runs) AND article_id IN (SELECT article_id FROM old_rows)
        RETURNING story_id
    )
    SELECT array_agg(DISTINCT story_id) INTO touched FROM gone;
    IF touched IS NULL THEN
        RETURN NULL;
    END IF;
    DELETE FROM dbtse.matches WHERE left_id IN (SELECT article_id FROM old_rows);
    DELETE FROM dbtse.matches WHERE right_id IN (SELECT article_id FROM old_rows);
    DELETE FROM dbtse.merges WHERE article_id IN (SELECT article_id FROM old_rows);
    DELETE FROM dbtse.merges WHERE merged_into IN (SELECT article_id FROM old_rows);

    -- The earliest that is left takes the place of a lost representative or original.
    WITH heirs AS (
        SELECT
            m.run_id, m.article_id, o.article_id IS NOT NULL AS orphaned,
            first_value(m.article_id) OVER (
                PARTITION BY m.run_id, m.story_id
                ORDER BY m.is_representative DESC, a.published_on, a.published_at, a.identity
            ) AS representative,
            first_value(m.article_id) OVER (
                PARTITION BY m.run_id, m.copy_of ORDER BY a.published_on, a.published_at, a.identity
            ) AS original
        FROM dbtse.story_members AS m
        JOIN dbtse.articles AS a ON a.article_id = m.article_id
        LEFT JOIN old_rows AS o ON o.article_id = m.copy_of
        WHERE m.story_id IN (SELECT unnest(touched))
    )
    UPDATE dbtse.story_members AS m
    SET is_representative = m.article_id = h.representative,
        copy_of = CASE WHEN h.orphaned THEN nullif(h.original, m.article_id) ELSE m.copy_of END
    FROM heirs AS h
    WHERE m.run_id = h.run_id AND m.article_id = h.article_id
        AND (h.orphaned OR m.is_representative <> (m.article_id = h.representative));

    DELETE FROM dbtse.story_merges AS g
    WHERE g.merged_into IN (SELECT unnest(touched))
        AND NOT EXISTS (SELECT FROM dbtse.story_members AS m WHERE m.run_id = g.run_id AND m.story_id = g.merged_into);
    RETURN NULL;
END $$;
COMMENT ON FUNCTION dbtse.clear_stories_of_articles IS 'Trigger: a deleted article leaves its story, which keeps its id and a representative.';
CREATE OR REPLACE TRIGGER clear_stories AFTER DELETE ON dbtse.articles
REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION dbtse.clear_stories_of_articles();
