-- A hash of each sentence, metadata value, name and label of some inputs' documents and groups.
WITH described AS (
    SELECT id, input, coalesce(metadata ->> 'window_of', given_name) AS name, label, metadata
    FROM store.documents WHERE {documents}
    UNION ALL
    SELECT NULL, parent, name, label, metadata FROM store.parts WHERE {parts}
)
SELECT input, name, hash(text) AS piece, false AS is_name
FROM described JOIN store.sentences ON document = id
UNION ALL
SELECT input, name, hash(unnest(metadata ->> '$.*')), false FROM described
UNION ALL
SELECT input, name, hash(unnest([name, coalesce(label, name)])), true FROM described
