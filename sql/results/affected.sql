-- The stored results that were computed from any of the offered texts.
WITH texts AS (SELECT corpus, md5(origin) AS origin, md5(name) AS name FROM offered)
SELECT result FROM store.result_sources SEMI JOIN texts USING (corpus, name)
UNION
SELECT result FROM store.result_sources s
SEMI JOIN texts t ON t.origin = s.origin AND t.corpus = coalesce(s.corpus, t.corpus)
WHERE s.name IS NULL
UNION
SELECT result FROM store.result_sources WHERE origin IS NULL
ORDER BY result
