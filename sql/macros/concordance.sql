-- Each occurrence of a word or phrase, with up to `span` words of its sentence on either side.
-- The lines are cut after the sort, so that a LIMIT spares that work.
CREATE OR REPLACE MACRO main.concordance(
    phrase, span := 5, texts := NULL, features := 'word', tags := NULL, regex := false
) AS TABLE
SELECT corpus, name AS document, sentence, line.before, line.hit, line.after, ngram
FROM (
    SELECT *, store.line(text, spelt, sizes, first, last, span, punctuation) AS line
    FROM (
        FROM store.hits(phrase, texts, kind := features, tags := tags, is_regex := regex)
        ORDER BY document, sentence, first
    )
);
