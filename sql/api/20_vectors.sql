-- Vector spaces, and k-NN over them.

COMMENT ON TABLE dbtse.spaces IS 'A vector space for each analyzer in use. Searches use ''auto''.';
COMMENT ON COLUMN dbtse.spaces.articles IS 'N in idf = ln(N / df).';
COMMENT ON COLUMN dbtse.spaces.drift IS 'Articles added or removed since every vector was last weighted.';
COMMENT ON COLUMN dbtse.spaces.revision IS 'The highest articles.revision that has been counted.';
COMMENT ON TABLE dbtse.terms IS 'The vocabulary. term_id is a hash of the term, and its position in a sparsevec.';
COMMENT ON COLUMN dbtse.terms.articles IS 'df: how many articles hold the term.';
COMMENT ON TABLE dbtse.term_counts IS 'Raw term counts over title and body.';
COMMENT ON TABLE dbtse.vectors IS 'ltc vectors of unit length, or empty. The cosine of two is -(a <#> b).';
COMMENT ON COLUMN dbtse.vectors.key_terms IS 'The heaviest terms, under which the article is listed in postings.';
COMMENT ON TABLE dbtse.postings IS 'For each term, the articles in which it is a key term. A term has a row for each load.';
COMMENT ON COLUMN dbtse.postings.weights IS 'Square roots of the ltc weights, which rank a shortlist better than the weights do.';
COMMENT ON COLUMN dbtse.postings.index_id IS 'The space_id, or its negative for the candidates of a search under way.';

CREATE OR REPLACE FUNCTION dbtse.term_entries(vector sparsevec)
RETURNS TABLE (term_id integer, weight real)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT split_part(entry, ':', 1)::integer, split_part(entry, ':', 2)::real
    FROM unnest(string_to_array(substr(split_part(vector::text, '}', 1), 2), ',')) AS entry;
END;
COMMENT ON FUNCTION dbtse.term_entries IS 'The entries of a vector or of term counts, to join with terms.';

CREATE OR REPLACE FUNCTION dbtse.uncount(article_ids bigint[]) RETURNS void
LANGUAGE sql
BEGIN ATOMIC
    DELETE FROM dbtse.vectors AS v WHERE v.article_id IN (SELECT unnest(article_ids));
    WITH gone AS (
        DELETE FROM dbtse.term_counts AS c WHERE c.article_id IN (SELECT unnest(article_ids))
        RETURNING c.space_id, c.counts
    ), shrunk AS (
        UPDATE dbtse.spaces AS s SET articles = s.articles - g.articles, drift = s.drift + g.articles
        FROM (SELECT space_id, count(*) AS articles FROM gone GROUP BY space_id) AS g
        WHERE g.space_id = s.space_id
    ), lost AS (
        SELECT gone.space_id, e.term_id, count(*) AS articles
        FROM gone, dbtse.term_entries(gone.counts) AS e
        GROUP BY gone.space_id, e.term_id
    ), forgotten AS (
        DELETE FROM dbtse.terms AS t USING lost
        WHERE (t.space_id, t.term_id) = (lost.space_id, lost.term_id) AND t.articles = lost.articles
    )
    UPDATE dbtse.terms AS t SET articles = t.articles - lost.articles
    FROM lost
    WHERE (t.space_id, t.term_id) = (lost.space_id, lost.term_id) AND t.articles > lost.articles;
END;
COMMENT ON FUNCTION dbtse.uncount IS 'Takes articles out of every space, with the words that only they held.';

CREATE OR REPLACE FUNCTION dbtse.uncount_old_text() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    changed bigint[];
BEGIN
    IF TG_OP = 'DELETE' THEN
        changed := ARRAY(SELECT article_id FROM old_rows);
    ELSE
        changed := ARRAY(
            SELECT article_id FROM old_rows AS o JOIN new_rows AS n USING (article_id)
            WHERE (o.title, o.body, o.language) <> (n.title, n.body, n.language)
        );
    END IF;
    IF pg_catalog.cardinality(changed) > 0 THEN
        PERFORM dbtse.uncount(changed);
    END IF;
    RETURN NULL;
END $$;
COMMENT ON FUNCTION dbtse.uncount_old_text IS 'Trigger: deleted or replaced text leaves the spaces. The next command counts the new.';
CREATE OR REPLACE TRIGGER uncount_deleted AFTER DELETE ON dbtse.articles
REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION dbtse.uncount_old_text();
CREATE OR REPLACE TRIGGER uncount_replaced AFTER UPDATE ON dbtse.articles
REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
FOR EACH STATEMENT EXECUTE FUNCTION dbtse.uncount_old_text();

-- OFFSET 0 pins each lateral lookup to its index: the planner cannot know how short the arrays are.
CREATE OR REPLACE FUNCTION dbtse.shortlist(
    space integer, postings_index integer, query sparsevec, terms integer[], term_weights real[], k integer
) RETURNS TABLE (article_id bigint, similarity double precision)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT best.article_id, exactly.similarity
    FROM (
        SELECT likely.article_id
        FROM (
            SELECT hit.article_id, sum(probe.weight * hit.weight) AS score
            FROM unnest(terms, term_weights) AS probe (term_id, weight), LATERAL (
                SELECT unnest(p.article_ids) AS article_id, unnest(p.weights) AS weight
                FROM dbtse.postings AS p
                WHERE p.index_id = postings_index AND p.term_id = probe.term_id
                OFFSET 0
            ) AS hit
            GROUP BY hit.article_id
            ORDER BY score DESC
            LIMIT 320 + 3 * k
        ) AS likely
        -- Ties stay in, so that the order of loading does not matter. Without the LIMIT this would sort every row.
        ORDER BY score DESC
        FETCH FIRST (least(60 + 12 * k, 150 + 3 * k)) ROWS WITH TIES
    ) AS best, LATERAL (
        SELECT -(v.vector <#> query) AS similarity
        FROM dbtse.vectors AS v
        WHERE v.article_id = best.article_id AND v.space_id = space
        OFFSET 0
    ) AS exactly;
END;
COMMENT ON FUNCTION dbtse.shortlist IS 'Likely members of the top k by shared key terms, each with its exact cosine.';

CREATE OR REPLACE FUNCTION dbtse.scan(space integer, query sparsevec)
RETURNS TABLE (article_id bigint, similarity double precision)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT v.article_id, -(v.vector <#> query) FROM dbtse.vectors AS v WHERE v.space_id = space;
END;
COMMENT ON FUNCTION dbtse.scan IS 'Every article of a space, with its cosine to a vector.';

-- PL/pgSQL keeps its plans from call to call, and planning this costs as much as running it. It resolves
-- names only then, so whatever needs pgvector's operators stays in the two functions above.
CREATE OR REPLACE FUNCTION dbtse.nearest_articles(
    query sparsevec, terms integer[], term_weights real[], k integer, exact boolean DEFAULT false,
    except_article bigint DEFAULT NULL, dated_only boolean DEFAULT false, except_source text DEFAULT NULL
) RETURNS TABLE (article_id bigint, external_id text, source text, published_on date, title text, similarity double precision)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    space record;
    ids bigint[];
    similarities double precision[];
BEGIN
    SELECT space_id, articles INTO space FROM dbtse.spaces WHERE analyzer = 'auto';
    IF space.articles > 2000 AND NOT exact AND NOT dated_only AND except_source IS NULL THEN
        SELECT array_agg(article_id), array_agg(similarity) INTO ids, similarities
        FROM (
            SELECT * FROM dbtse.shortlist(space.space_id, space.space_id, query, terms, term_weights, k)
            WHERE similarity > 0 AND article_id IS DISTINCT FROM except_article
            ORDER BY similarity DESC, article_id LIMIT k
        ) AS best;
    END IF;
    IF coalesce(cardinality(ids), 0) < k THEN
        SELECT array_agg(article_id), array_agg(similarity) INTO ids, similarities
        FROM (
            SELECT * FROM dbtse.scan(space.space_id, query) AS v
            WHERE article_id IS DISTINCT FROM except_article AND (NOT dated_only AND except_source IS NULL OR (
                SELECT (NOT dated_only OR a.published_on IS NOT NULL) AND coalesce(a.source, '') IS DISTINCT FROM except_source
                FROM dbtse.articles AS a WHERE a.article_id = v.article_id
            ))
            ORDER BY similarity DESC, article_id LIMIT k
        ) AS best;
    END IF;
    RETURN QUERY
    SELECT a.article_id, a.external_id, a.source, a.published_on, a.title, least(best.similarity, 1)
    FROM unnest(ids, similarities) AS best (article_id, similarity),
        LATERAL (SELECT * FROM dbtse.articles WHERE articles.article_id = best.article_id OFFSET 0) AS a
    WHERE best.similarity > 0
    ORDER BY best.similarity DESC, a.article_id;
END $$;
COMMENT ON FUNCTION dbtse.nearest_articles IS
'The k articles nearest to a vector. Small archives, filters and a shortlist that runs short get an exact scan.';

CREATE OR REPLACE FUNCTION dbtse.similar_articles(
    article_id bigint, k integer DEFAULT 10, exact boolean DEFAULT false,
    dated_only boolean DEFAULT false, other_outlets boolean DEFAULT false
) RETURNS TABLE (article_id bigint, external_id text, source text, published_on date, title text, similarity double precision)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT found.*
    FROM dbtse.vectors AS v, dbtse.nearest_articles(
        v.vector, v.key_terms, v.key_weights, k, exact, v.article_id, dated_only,
        CASE WHEN other_outlets THEN (SELECT coalesce(a.source, '') FROM dbtse.articles AS a WHERE a.article_id = v.article_id) END
    ) AS found
    WHERE v.article_id = similar_articles.article_id
        AND v.space_id = (SELECT s.space_id FROM dbtse.spaces AS s WHERE s.analyzer = 'auto');
END;
COMMENT ON FUNCTION dbtse.similar_articles IS 'The k articles most like one, best first, by the cosine of ltc vectors.';
