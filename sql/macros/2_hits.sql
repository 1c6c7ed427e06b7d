-- Where a word or phrase occurs, in any letter case.
CREATE OR REPLACE MACRO store.hits(phrase, wanted) AS TABLE
WITH typed AS (
    SELECT regexp_extract_all(lower(nfc_normalize(replace(phrase, '’', ''''))), '\S+') AS parts
), sought AS (
    SELECT t.id, place, size
    FROM (SELECT unnest(parts) AS part, unnest(range(len(parts))) AS place, len(parts) AS size FROM typed)
    JOIN store.terms t ON lower(t.text) LIKE store.wildcard(part) ESCAPE '\'
), starts AS (
    SELECT document, sentence, position - place AS first, first + size - 1 AS last
    FROM (
        SELECT document, sentence, unnest(words) AS id, unnest(range(1, len(words) + 1)) AS position
        FROM store.sentences WHERE document IN (SELECT id FROM store.named(wanted))
    )
    JOIN sought USING (id)
    GROUP BY document, sentence, first, size HAVING count(*) = size
)
SELECT document, sentence, first, last, words FROM starts JOIN store.sentences USING (document, sentence);
