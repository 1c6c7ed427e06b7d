-- Where a phrase occurs among the words, lemmas or tags, in any letter case.
--
-- The phrase is cut in each way that suits a document: as the built-in tokenizer would, or at
-- spaces, or both where the rules are not known. Japanese is matched letter by letter. Each cut is
-- a chain of steps from 0 to its `size`, and a hit is a run of tokens that takes them all.
CREATE OR REPLACE MACRO store.hits(
    phrase, wanted, kind := 'word', tags := NULL, is_regex := false
) AS TABLE
WITH RECURSIVE styles AS (
    SELECT dense_rank() OVER (ORDER BY language, tokenizer, keep_punctuation) AS style,
           id, language, tokenizer, keep_punctuation
    FROM store.documents JOIN store.corpora USING (corpus)
    WHERE id IN (SELECT id FROM store.named(wanted))
), cuts AS (
    SELECT DISTINCT style, language, parts, len(parts) AS size
    FROM (
        SELECT style, language, unnest(CASE
            WHEN is_regex THEN [regexp_extract_all(phrase, '\S+')]
            WHEN kind = 'pos' OR tokenizer = 'whitespace' OR language = 'ja' THEN [spaced]
            WHEN tokenizer IS DISTINCT FROM 'unicode' THEN [cut, spaced]
            WHEN spaced[1] LIKE '%''' AND len(spaced) = 1 THEN [cut, spaced]  -- an elision alone
            ELSE [cut] END) AS parts
        FROM (
            SELECT *, store.query_words(phrase, language, keep_punctuation) AS cut,
                   regexp_extract_all(store.straight(phrase), '\S+')
                       .list_transform(lambda part: store.folded(store.normal(part), language))
                       AS spaced
            FROM (SELECT DISTINCT * EXCLUDE (id) FROM styles)
        )
    )
), steps AS (
    SELECT style, hash(parts) AS cut, t.id, t.text, place AS here, place + 1 AS next, size
    FROM (SELECT *, unnest(parts) AS part, unnest(range(size)) AS place FROM cuts)
    JOIN store.terms t ON CASE
        WHEN is_regex THEN regexp_full_match(t.text, '(?i)' || part)
        ELSE store.folded(t.text, language) LIKE store.wildcard(part) ESCAPE '\' END
    UNION ALL
    SELECT style, 0, t.id, t.text, place, place + length(t.text), length(letters)
    FROM (
        SELECT style, unnest(range(length(letters))) AS place, letters
        FROM (SELECT style, array_to_string(parts, '') AS letters FROM cuts
              WHERE language = 'ja' AND kind <> 'pos' AND NOT is_regex)
    )
    JOIN store.terms t ON t.text <> '' AND starts_with(letters[place + 1:], lower(t.text))
), tokens AS (
    SELECT document, sentence, unnest(words) AS id, unnest(range(1, len(words) + 1)) AS position,
           NULL::INTEGER AS tag
    FROM store.sentences WHERE kind = 'word' AND tags IS NULL
    UNION ALL
    SELECT document, sentence,
           unnest(CASE kind WHEN 'word' THEN words WHEN 'lemma' THEN lemmas ELSE pos END),
           unnest(range(1, len(words) + 1)), unnest(pos)
    FROM store.tagged
    WHERE (kind <> 'word' OR tags IS NOT NULL) AND document IN (SELECT id FROM styles)
), wanted_tags AS (
    SELECT place, t.id
    FROM (SELECT unnest(parts) AS part, unnest(range(len(parts))) AS place
          FROM (SELECT regexp_extract_all(tags, '\S+') AS parts))
    JOIN store.terms t ON t.text ILIKE store.wildcard(part) ESCAPE '\'
), candidates AS MATERIALIZED (
    FROM tokens WHERE id IN (SELECT id FROM steps)
), taken AS MATERIALIZED (
    SELECT document, sentence, position, text, cut, here, next, size
    FROM candidates t
    JOIN steps s ON s.id = t.id
    JOIN styles d ON d.id = t.document AND d.style = s.style
    WHERE tags IS NULL OR here >= len(regexp_extract_all(tags, '\S+'))
       OR (here, tag) IN (SELECT (place, id) FROM wanted_tags)
), runs AS (
    SELECT document, sentence, position AS first, position AS last, text AS ngram, cut, next, size
    FROM taken WHERE here = 0
    UNION ALL
    SELECT r.document, r.sentence, r.first, t.position, r.ngram || ' ' || t.text, r.cut, t.next, r.size
    FROM runs r
    JOIN taken t ON (t.document, t.sentence, t.cut) = (r.document, r.sentence, r.cut)
                AND t.position = r.last + 1 AND t.here = r.next
    WHERE r.next < r.size
)
SELECT DISTINCT document, sentence, first, last, ngram FROM runs WHERE next = size
UNION ALL
SELECT NULL, NULL, NULL, NULL, NULL
FROM (
    SELECT count_if(coalesce(len(if(kind = 'lemma', lemmas, pos)), 0) = 0
                    OR tags IS NOT NULL AND coalesce(len(pos), 0) = 0) AS untagged
    FROM store.tagged
    WHERE (kind <> 'word' OR tags IS NOT NULL) AND document IN (SELECT id FROM styles)
)
WHERE CASE
    WHEN kind NOT IN ('word', 'lemma', 'pos') THEN error('features must be word, lemma or pos')
    WHEN untagged > 0 THEN error('some of these texts are not tagged; store their tags with '
                                 'textcomp add --tag, or name others with texts := ...') END;
