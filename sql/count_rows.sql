-- Counts the rows that a plugin's query yields. It sees no token that is a stop word.
-- Counting comes before the join, which might otherwise hold every row in memory.
FROM (
    WITH tokens AS NOT MATERIALIZED (FROM main.tokens WHERE {is_counted})
    SELECT d.id AS document, f.ngram, f.count
    FROM (
        SELECT corpus, document, ngram::VARCHAR AS ngram, count(*)::INTEGER AS count
        FROM (
{query}
        )
        GROUP BY ALL
    ) f
    JOIN store.documents d ON d.corpus = f.corpus AND d.name = f.document
)
WHERE ngram IS NOT NULL AND {documents}
