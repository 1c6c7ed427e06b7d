-- Each term with a bit for each of the phrase's sieves that it passes.
CREATE OR REPLACE MACRO store.sieved(phrase, is_regex) AS TABLE
SELECT id, text, bare, CASE
    WHEN is_regex THEN 6 + 9 * regexp_full_match(text, '(?i)' || regexp_extract(phrase, '\S+'))::INTEGER
    ELSE regexp_full_match(folded, store.sieve(phrase, 0))::INTEGER
        + 2 * regexp_full_match(folded, store.sieve(phrase, 1))::INTEGER
        + 4 * regexp_full_match(folded, store.sieve(phrase, 2))::INTEGER
        + 8 * regexp_full_match(folded, store.sieve(phrase, 3))::INTEGER END AS bits
FROM (SELECT *, replace(bare, 'ı', 'i') AS folded FROM store.lettered());

-- The documents that may hold a phrase, going by their counts, or the reason why it has no answer.
-- A regular one was cut by the built-in tokenizer, and has no punctuation among its words.
CREATE OR REPLACE MACRO store.searched(phrase, wanted, kind, tags, is_regex) AS TABLE
WITH styles AS MATERIALIZED (
    SELECT id AS document, corpus, name, language, keep_punctuation AS punctuation,
           tokenizer IS NOT DISTINCT FROM 'unicode' AND NOT keep_punctuation AS is_regular
    FROM store.documents JOIN store.corpora USING (corpus)
    WHERE id IN (SELECT id FROM store.named(wanted))
), sieved AS MATERIALIZED (
    SELECT id, bits FROM store.sieved(phrase, is_regex) WHERE kind = 'word'
), sieves AS MATERIALIZED (
    SELECT xor(bit_and(bits), 15) & (SELECT bit_or(if(is_regular, 7, 8)) FROM styles) AS telling
    FROM sieved
), held AS (
    SELECT document, bit_or(bits) AS bits
    FROM store.word_counts JOIN (FROM sieved, sieves WHERE bits & telling > 0) USING (id)
    GROUP BY document
), untagged AS (
    SELECT document FROM store.tagged
    WHERE (kind <> 'word' OR tags IS NOT NULL)
      AND (coalesce(len(if(kind = 'lemma', lemmas, pos)), 0) = 0
           OR tags IS NOT NULL AND coalesce(len(pos), 0) = 0)
)
SELECT styles.* FROM styles LEFT JOIN held USING (document), sieves
WHERE CASE
    WHEN kind NOT IN ('word', 'lemma', 'pos') THEN error('features must be word, lemma or pos')
    WHEN document IN (FROM untagged)
        THEN error('some of these texts are not tagged; store their tags with textcomp add --tag, '
                   'or name others with texts := ...')
    WHEN NOT is_regex AND store.refusal(phrase) IS NOT NULL THEN error(store.refusal(phrase))
    WHEN NOT is_regex AND NOT punctuation AND (
        regexp_full_match(phrase, '[\s|,.;:!"''“”‘’«»()\[\]…—–、。-]+|\s*\?\s*')
        OR is_regular AND NOT store.has_word(phrase, phrase)
        OR kind <> 'word' AND regexp_matches(phrase, '(^|\s)[,.;:!]|[,;:!](\s|$)'))
        THEN error('punctuation is not stored as words here. Search for it beside a word, as in '
                   '"however ,", or read the texts with --keep-punctuation')
    ELSE coalesce(telling, 0) & if(is_regular, 7, 8) & ~coalesce(held.bits, 0) = 0 END;

-- Whether a hit's text is written as the phrase is. Where it cannot be placed, its sentence decides.
CREATE OR REPLACE MACRO store.is_as_typed(phrase, written, placed, language) AS
CASE WHEN regexp_matches(store.dotted(store.straight(nfc_normalize(store.without_marks(written))), language),
                         '(?i)(?:^|\W|\b)' || store.written_pattern(phrase) || '(?:\W|\b|$)')
THEN regexp_full_match(
    store.dotted(store.straight([placed].list_transform(lambda l: if(
        l.is_aligned, store.without_marks(l.before || chr(1) || l.hit || chr(2) || l.after), NULL
    ))[1]), language).regexp_extract('[^\pL\pN]*\x01[^\x02]*[^\pL\pN]*').translate(chr(1) || chr(2), ''),
    '(?i)[^\pL\pN]*' || store.written_pattern(phrase) || '[^\pL\pN]*') IS NOT false
ELSE false END;

-- The hits that only the written text has, as "du" where a treebank has "de le". `lists` names a
-- table with one row of the terms' spellings and letters.
CREATE OR REPLACE MACRO store.contracted_hits(phrase, wanted, lists) AS TABLE
WITH written AS (
    SELECT corpus, name, keep_punctuation AS punctuation, document, sentence, text, words,
           store.shape(store.without_marks(nfc_normalize(text)), false) AS shape
    FROM store.sentences JOIN (
        SELECT id AS document, corpus, name, keep_punctuation
        FROM store.documents JOIN store.corpora USING (corpus)
        WHERE tokenizer IS NULL AND id IN (FROM store.named(wanted))
    ) USING (document)
    WHERE regexp_matches(nfc_normalize(text), '(?i)(?:^|\W)' || store.runs_pattern(phrase, '\W+') || '(?:\W|$)')
), placed AS (
    SELECT * EXCLUDE (spellings, letters), store.looked_up(words, spellings) AS spelt,
           store.sizes(words, punctuation, spellings, letters) AS sizes,
           regexp_extract_all(shape, ' *\S+') AS runs,
           unnest([store.spans(shape, store.looked_up(words, spellings), false)]) AS spans
    FROM written, query_table(lists)
    WHERE length(replace(shape, ' ', '')) <> list_sum(store.looked_up(words, letters))
), from_runs AS (
    SELECT *, concat(store.joined(runs[:n - 1], '')) AS lead, regexp_extract(
        shape[length(lead) + 1:], '(?i)^ *' || store.runs_pattern(phrase, ' +') || '(?: +|$)') AS taken
    FROM (SELECT *, unnest(range(1, len(runs) + 1)) AS n FROM placed)
), matched AS (
    SELECT *, len(spans.list_filter(lambda s: s.stop <= done)) + 1 AS first,
           len(spans.list_filter(lambda s: s.start < done + size)) AS last
    FROM (
        SELECT *, length(replace(lead, ' ', '')) AS done, length(replace(taken, ' ', '')) AS size
        FROM from_runs
        WHERE regexp_matches(store.straight(nfc_normalize(text)[length(lead) + 1:length(lead || taken)]),
                             '(?i)' || store.written_pattern(phrase))
    )
)
SELECT corpus, name, document, sentence, first::INTEGER AS first, last::INTEGER AS last,
       store.joined(spelt[first:last], ' ') AS ngram, text, words, spelt, sizes, punctuation
FROM matched
WHERE spans[first].start = done
  AND list_bool_or(spans[first:last].list_transform(lambda s: s.is_contracted))
  AND NOT regexp_matches(store.joined(spelt[first:], ' '),  -- or the stored words have the hit too
                         '(?i)^' || store.runs_pattern(phrase, '\W+') || '(?:[[:punct:] ]|$)');

-- Where a phrase occurs among the words, lemmas or tags, in any letter case.
--
-- Three tests follow each other: the ids of the first tokens, the tokens' spellings, and, if the
-- phrase has punctuation or was found in pieces, the text as written. Sentences stream through, with
-- no materialised step, so ORDER BY document with a LIMIT reads only the first of them. A list of
-- one item is unnested to have that item computed once. A caller who knows that the third test is
-- not needed says `is_exact`, and the text is then not read; one who cuts no lines says
-- `is_shown := false`, and sentences are then not spelt. `store.sieved` is computed twice, since
-- with one shared table DuckDB reads every sentence despite a LIMIT.
CREATE OR REPLACE MACRO store.hits(
    phrase, wanted, kind := 'word', tags := NULL, is_regex := false, is_exact := false, is_shown := true
) AS TABLE
WITH sentences AS (
    SELECT document, sentence, text, words, words AS items, NULL::INTEGER[] AS pos
    FROM store.sentences WHERE kind = 'word' AND tags IS NULL
    UNION ALL
    SELECT document, sentence, text, words,
           CASE kind WHEN 'word' THEN words WHEN 'lemma' THEN lemmas ELSE pos END, pos
    FROM store.tagged WHERE kind <> 'word' OR tags IS NOT NULL
), by_id AS (
    SELECT list(bits ORDER BY id) AS bits, list(text ORDER BY id) AS spellings,
           list(length(bare) ORDER BY id) AS letters,
           -- The terms of one sieve, if they are few. Terms that came late are likely to be rare.
           list_max([list(id) FILTER (s.bits & 1 > 0), list(id) FILTER (s.bits & 2 > 0),
                     list(id) FILTER (s.bits & 4 > 0)]
               .list_filter(lambda ids: len(ids) <= 8).list_transform(lambda ids: list_sort(ids))) AS needed
    FROM store.sieved(phrase, is_regex) s
), chosen AS (
    -- A step of its own, or DuckDB might copy the lists below into each document's row.
    FROM sentences JOIN store.searched(phrase, wanted, kind, tags, is_regex) USING (document)
), sifted AS (
    -- Where most tokens are hits, a sentence is spelt once, and not for each of them.
    SELECT *, if(store.is_wild(phrase), store.looked_up(words, spellings), NULL) AS all_spelt,
           if(store.is_wild(phrase), store.sizes(words, punctuation, spellings, letters), NULL) AS all_sizes
    FROM chosen, by_id
    WHERE CASE WHEN needed IS NULL OR NOT is_regular THEN true
               WHEN len(needed) = 1 THEN list_contains(items, needed[1])
               ELSE list_bool_or(needed.list_transform(lambda id: list_contains(items, id))) END
), tokens AS (
    SELECT *, unnest(items) AS item, unnest(range(1, len(items) + 1)) AS first FROM sifted
), starts AS (
    SELECT *, unnest([if(
        is_regular AND regexp_full_match(phrase, '[A-Za-z*?|]+'), spellings[item + 1],
        store.joined(store.looked_up(items[first:first - 1 + if(
            is_regex OR is_regular AND store.is_plain(phrase, phrase),
            len(regexp_extract_all(phrase, '\S+')), length(phrase))], spellings), chr(10))
    ) || chr(10)]) AS line
    FROM tokens
    WHERE CASE
        WHEN phrase = '*' THEN true
        WHEN bits[item + 1] & 9 = 0 THEN false
        WHEN NOT is_regular THEN bits[item + 1] & 8 > 0
        ELSE bits[item + 1] & 1 > 0 AND coalesce(bits[items[first + 1] + 1], 2) & 2 > 0
                                    AND coalesce(bits[items[first + 2] + 1], 4) & 4 > 0 END
), matched AS (
    SELECT *, unnest([left(line, length(CASE
        WHEN is_regular AND (phrase = '*' OR line = replace(phrase, ' ', chr(10)) || chr(10) AND NOT is_regex)
            THEN line
        WHEN is_regex THEN regexp_extract(
            line, '(?im)\A(?:' || regexp_replace(trim(phrase), '\s+', ')\\n(?:', 'g') || ')\n\z')
        WHEN punctuation OR kind <> 'word' THEN regexp_extract(
            store.dotted(line, language), store.stored_pattern(phrase, true, if(kind = 'word', '\n?', '')))
        ELSE regexp_extract(store.dotted(line, language), store.stored_pattern(phrase, false, '\n?'))
    END))]) AS taken
    FROM starts
), judged AS (
    SELECT *, first - 1 + strlen(taken) - strlen(replace(taken, chr(10), '')) AS last,
           replace(left(taken, -1), chr(10), ' ') AS ngram,
           is_exact OR is_regex OR kind <> 'word' OR ngram = lower(phrase)
           OR NOT store.has_sign(regexp_replace(phrase, '(^|[\s|])\?($|[\s|])', '!'), phrase) AND (
               is_regular OR last - first < len(regexp_extract_all(split_part(phrase, ' | ', 1), '\S+'))
           ) AS is_sure
    FROM matched WHERE taken <> ''
), found AS (
    SELECT *, CASE WHEN store.is_wild(phrase) THEN all_spelt
                   WHEN is_shown OR NOT is_sure THEN store.looked_up(words, spellings) END AS spelt,
           CASE WHEN store.is_wild(phrase) THEN all_sizes
                WHEN is_shown OR NOT is_sure THEN store.sizes(words, punctuation, spellings, letters) END AS sizes
    FROM judged
)
SELECT corpus, name, document, sentence, first::INTEGER AS first, last::INTEGER AS last, ngram, text,
       words, spelt, sizes, punctuation
FROM found
WHERE (tags IS NULL OR list_bool_and(regexp_extract_all(tags, '\S+')[:last - first + 1].list_transform(
        lambda tag, n: spellings[pos[first + n - 1] + 1] ILIKE store.wildcard(tag) ESCAPE '\')))
  AND if(is_sure, true, store.is_as_typed(
        phrase, text, store.line(text, spelt, sizes, first, last, 3, punctuation), language))
UNION ALL
FROM store.contracted_hits(phrase, wanted, 'by_id')
WHERE kind = 'word' AND tags IS NULL AND NOT (is_regex OR is_exact OR store.is_wild(phrase));
