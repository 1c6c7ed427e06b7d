-- The corpus, file and name of the documents that meet a condition. A group has several files.
SELECT DISTINCT d.corpus, i.origin, i.content, d.name
FROM (
    SELECT corpus, input, coalesce(metadata ->> 'window_of', given_name) AS name
    FROM {store}.documents WHERE {condition}
) d
LEFT JOIN {store}.parts p ON p.parent = d.input AND p.name = d.name
JOIN {store}.inputs i ON i.id = coalesce(p.input, d.input)
