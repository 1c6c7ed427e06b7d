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
    SELECT id, text, length(replace(store.shape(text, false), ' ', '')) AS letters
    FROM store.terms WHERE id IN (SELECT unnest(words) FROM found)
), spelt AS (
    -- `letters` holds how many there are up to the end of each word.
    SELECT document, sentence, list(word ORDER BY place) AS line, list_sort(list(total)) AS letters
    FROM (
        SELECT document, sentence, place, text AS word,
               sum(if(punctuation, length(replace(text, ' ', '')), letters))
                   OVER (PARTITION BY document, sentence ORDER BY place ROWS UNBOUNDED PRECEDING)
                   ::INTEGER AS total
        FROM (SELECT document, sentence, punctuation, unnest(words) AS id,
                     unnest(range(len(words))) AS place FROM found)
        JOIN used USING (id)
    )
    GROUP BY document, sentence
), shapes AS (
    SELECT *, length(replace(shape, ' ', '')) = letters[-1] AS is_aligned,
           if(is_aligned, written, array_to_string(line, ' ')) AS text
    FROM (SELECT *, store.shape(store.without_marks(written), punctuation) AS shape FROM found)
    JOIN spelt USING (document, sentence)
), placed AS (
    -- `at_` holds the place of each letter.
    SELECT *, string_split(if(is_aligned, shape, store.shape(text, punctuation)), '')
                  .list_transform(lambda sign, place: if(sign = ' ', 0, place))
                  .list_filter(lambda place: place > 0) AS at_
    FROM shapes
), edges AS (
    SELECT corpus, name, sentence, first, text, ngram,
           if(first - span > 1, at_[letters[first - span - 1] + 1], 1) AS opening,
           at_[if(first > 1, letters[first - 1], 0) + 1] AS start,
           at_[letters[last]] + if(punctuation, 0, length(regexp_extract(line[last], '[.'']*$')))
               AS stop,
           if(last + span < len(line), at_[letters[last + span]], length(text)) AS closing
    FROM hits JOIN placed USING (document, sentence)
)
SELECT corpus, name AS document, sentence, trim(text[opening:start - 1]) AS before,
       text[start:stop] AS hit, trim(text[stop + 1:closing]) AS after, ngram
FROM edges
ORDER BY corpus, name, sentence, first;
