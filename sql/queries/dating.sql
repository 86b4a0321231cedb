-- name: copy_topics
COPY dbtse.topics (run_id, topic_id, topic, top_terms) FROM STDIN (FORMAT binary);

-- name: copy_posteriors
COPY dbtse.topic_posteriors (run_id, article_id, topic_id, probability) FROM STDIN (FORMAT binary);

-- name: copy_events
COPY dbtse.events (run_id, event_id, topic_id, first_day, last_day, top_terms) FROM STDIN (FORMAT binary);

-- name: copy_members
COPY dbtse.event_members (run_id, article_id, event_id) FROM STDIN (FORMAT binary);

-- name: copy_neighbors
COPY dbtse.neighbors (run_id, article_id, rank, neighbor_id, similarity) FROM STDIN (FORMAT binary);

-- name: copy_estimates
COPY dbtse.estimates (run_id, article_id, estimated_on, earliest, latest, confidence, reason)
FROM STDIN (FORMAT binary);

-- name: gather_statistics
ANALYZE (SKIP_LOCKED) dbtse.topics, dbtse.topic_posteriors, dbtse.events (run_id, event_id, topic_id),
    dbtse.event_members, dbtse.neighbors, dbtse.estimates;

-- name: labelled
SELECT article_id FROM dbtse.articles WHERE topic IS NOT NULL AND published_on IS NOT NULL;
