-- Hits in their context. Where a sentence has too few words, its neighbours give the rest.
WITH placed AS MATERIALIZED (
    SELECT h.*, text, words, keep_punctuation AS punctuation, r.name, r.label,
           {span} - first + 1 AS lack_before, {span} - len(words) + last AS lack_after
    FROM {table} h JOIN store.sentences USING (document, sentence)
    JOIN scratch.rows r ON r.id = document JOIN store.corpora USING (corpus)
), at_edges AS (
    SELECT document, sentence, lack_before AS before, lack_after AS after FROM placed
    WHERE before > 0 OR after > 0
), cut AS (
    SELECT * EXCLUDE (spellings, letters), store.line(
        text, store.looked_up(words, spellings), store.sizes(words, punctuation, spellings, letters),
        first, last, {span}, punctuation) AS line
    FROM placed, (
        SELECT list(text ORDER BY id) AS spellings, list(length(bare) ORDER BY id) AS letters
        FROM store.lettered()
    )
)
SELECT {leading} name AS document, sentence, first AS position,
       trim(concat(if(lack_before > 0, store.joined(store.pieces(text_before)[-lack_before:], ''), ''),
                   ' ', line.before)) AS before,
       line.hit,
       trim(concat(line.after, ' ',
                   if(lack_after > 0, store.joined(store.pieces(text_after)[:lack_after], ''), ''))) AS after,
       label
FROM cut LEFT JOIN store.neighbours('at_edges') USING (document, sentence)
ORDER BY place
