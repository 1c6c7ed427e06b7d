-- Describes the offered groups. What a group does not say, such as its language, is as in the
-- longest document that it was made from.
INSERT INTO store.documents
SELECT d.* REPLACE (
    g.id AS id, coalesce(g.input::INTEGER, d.input) AS input, g.name AS name, g.name AS given_name,
    g.label AS label, g.metadata AS metadata,
    coalesce(s.sentences, 0) AS sentences, coalesce(s.tokens, 0) AS tokens
)
FROM offered g
JOIN (
    SELECT new, first(old ORDER BY tokens DESC, old) AS longest
    FROM moves JOIN store.documents ON id = old GROUP BY new
) m ON m.new = g.id
JOIN store.documents d ON d.id = m.longest
LEFT JOIN (
    SELECT document, count(*) AS sentences, sum(len(words)) AS tokens
    FROM store.sentences WHERE document >= {first} GROUP BY document
) s ON s.document = g.id
ORDER BY g.id;

-- A group keeps its tags if one tagger tagged all of it.
INSERT INTO store.taggings
SELECT t.* REPLACE (m.new AS document)
FROM moves m LEFT JOIN store.taggings t ON t.document = m.old
WHERE m.sentences > 0
QUALIFY count(t.tagger) OVER (PARTITION BY m.new, t.tagger, t.version)
            = count(*) OVER (PARTITION BY m.new)
    AND row_number() OVER (PARTITION BY m.new) = 1;
DELETE FROM store.tags
WHERE document >= {first} AND document NOT IN (SELECT document FROM store.taggings);
