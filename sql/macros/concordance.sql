-- Each occurrence of a word or phrase, with up to `span` words of its sentence on either side.
--
-- A word is found in its sentence by counting letters. Where the two differ in their number, as
-- when a treebank has "de le" for "du", the stored words stand in for the sentence.
CREATE OR REPLACE MACRO main.concordance(
    phrase, span := 5, texts := NULL, features := 'word', tags := NULL, regex := false
) AS TABLE
WITH hits AS MATERIALIZED (
    FROM store.hits(phrase, texts, kind := features, tags := tags, is_regex := regex)
), found AS MATERIALIZED (
    SELECT s.document, s.sentence, s.words, nfc_normalize(s.text) AS written, d.corpus, d.name,
           keep_punctuation AS punctuation
    FROM store.sentences s SEMI JOIN hits USING (document, sentence)
    JOIN store.documents d ON d.id = s.document JOIN store.corpora USING (corpus)
), used AS MATERIALIZED (
    SELECT id, text, length(replace(text, ' ', '')) AS signs,
           length(replace(store.shape(text, false), ' ', '')) AS letters,
           length(regexp_extract(text, '[.'']*$')) AS tail  -- as in "l'" and "Mr."
    FROM store.terms WHERE id IN (SELECT unnest(words) FROM found)
), spelt AS MATERIALIZED (
    SELECT document, sentence, place, text AS word, if(punctuation, signs, letters) AS letters,
           if(punctuation, 0, tail) AS tail
    FROM (SELECT document, sentence, punctuation, unnest(words) AS id,
                 unnest(range(1, len(words) + 1)) AS place FROM found)
    JOIN used USING (id)
), counted AS MATERIALIZED (
    -- How many letters come before each edge of a hit and of its context.
    SELECT document, sentence, first, last, sum(letters)::INTEGER AS total,
           sum(if(place < first - span, letters, 0))::INTEGER AS to_opening,
           sum(if(place < first, letters, 0))::INTEGER AS to_start,
           sum(if(place <= last, letters, 0))::INTEGER AS to_stop,
           sum(if(place <= last + span, letters, 0))::INTEGER AS to_closing,
           max(if(place = last, tail, 0)) AS tail
    FROM (SELECT DISTINCT document, sentence, first, last FROM hits)
    JOIN spelt USING (document, sentence)
    GROUP BY document, sentence, first, last
), shapes AS MATERIALIZED (
    SELECT * EXCLUDE (words), len(words) AS size,
           store.shape(store.without_marks(written), punctuation) AS shape,
           length(replace(shape, ' ', '')) = total AS is_aligned
    FROM found JOIN (SELECT DISTINCT document, sentence, total FROM counted) USING (document, sentence)
), stand_ins AS (
    SELECT document, sentence, string_agg(word, ' ' ORDER BY place) AS line
    FROM spelt SEMI JOIN (FROM shapes WHERE NOT is_aligned) USING (document, sentence)
    GROUP BY document, sentence
), placed AS (
    -- `gaps` holds how many other characters come before each letter.
    SELECT document, sentence, corpus, name, size, coalesce(line, written) AS text,
           string_split(if(is_aligned, shape, store.shape(line, punctuation)), ' ')
               .list_transform(lambda run, n: list_resize([]::INTEGER[], length(run), (n - 1)::INTEGER))
               .flatten() AS gaps
    FROM shapes LEFT JOIN stand_ins USING (document, sentence)
), edges AS (
    SELECT corpus, name, sentence, first, text, ngram,
           if(first - span > 1, to_opening + 1 + gaps[to_opening + 1], 1) AS opening,
           to_start + 1 + gaps[to_start + 1] AS start,
           to_stop + gaps[to_stop] + tail AS stop,
           if(last + span < size, to_closing + gaps[to_closing], length(text)) AS closing
    FROM hits JOIN counted USING (document, sentence, first, last)
    JOIN placed USING (document, sentence)
)
SELECT corpus, name AS document, sentence, trim(text[opening:start - 1]) AS before,
       text[start:stop] AS hit, trim(text[stop + 1:closing]) AS after, ngram
FROM edges
ORDER BY corpus, name, sentence, first;
