-- How store.removed knows the documents that meet a condition, in each file that they came from:
-- by the hash of a text's name, to which a window adds the hash of its place and its words.
WITH chosen AS (FROM ({documents}) WHERE {condition}), windows AS (
    SELECT id, md5(any_value(metadata ->> 'window_start') || string_agg(text, ' ' ORDER BY sentence)) AS words
    FROM chosen JOIN store.sentences ON document = id
    WHERE json_exists(metadata, 'window_of') GROUP BY id
)
SELECT d.id, d.input, d.text_name, md5(i.corpus) AS corpus, md5(i.origin) AS origin, i.content,
       md5(coalesce(p.name, d.own_name)) AS whole, whole || w.words AS one_window
FROM chosen d
LEFT JOIN windows w USING (id)
LEFT JOIN store.parts p ON p.parent = d.input AND p.name = d.text_name
JOIN store.inputs i ON i.id = coalesce(p.input, d.input)
WHERE i.content IS NOT NULL
