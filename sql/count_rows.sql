-- Counts the rows that a plugin's query yields. It sees no token that is a stop word.
SELECT document, ngram::VARCHAR AS ngram, count(*)::INTEGER AS count
FROM (
    WITH tokens AS NOT MATERIALIZED (FROM main.tokens WHERE {is_counted})
    SELECT d.id AS document, f.ngram
    FROM (
{query}
    ) f
    JOIN store.documents d ON d.corpus = f.corpus AND d.name = f.document
)
WHERE ngram IS NOT NULL AND {documents}
GROUP BY ALL
