-- Finds a hit in its sentence as written, by counting letters.

-- A text with spaces in place of marks such as [noise], as far as they are ASCII.
CREATE OR REPLACE MACRO store.without_marks(written) AS
if(regexp_matches(written, '[<\[{+]'),
   regexp_extract_all(written, replace('</?N*>|\[N+\]|\{N+\}|\+\+N*\+\+|[^<\[{+]+|.', 'N', '[A-Za-z][\w-]'))
       .list_transform(lambda part: if(
           part[1] IN ('<', '[', '{', '+') AND length(part) > 1 AND lower(part[2:-2]) <> 'unk',
           repeat(' ', length(part)), part))
       .list_aggr('string_agg', ''),
   written);

-- A text with a space in place of each character that no stored word would hold.
CREATE OR REPLACE MACRO store.shape(written, punctuation) AS
if(punctuation, regexp_replace(written, '[\s\pZ\p{Cc}\p{Cf}\x{fe0e}\x{fe0f}]', ' ', 'g'),
   regexp_replace(written, '[^\pL\pN\pM ]|[ʼ\x{fe0e}\x{fe0f}]', ' ', 'g'));

-- The words from `first` to `last`, with `span` words on either side. `sizes` has the letters of
-- each of the `words`. Where their sum is not the text's, as when a treebank has "de le" for "du",
-- the words stand in for the text. Each step is a lambda, so that it is computed only once;
-- large patterns stay outside them, where they are compiled only once.
CREATE OR REPLACE MACRO store.line(written, words, sizes, first, last, span, punctuation) AS
[[{'text': nfc_normalize(written), 'is_aligned': true,
   'shape': store.shape(store.without_marks(nfc_normalize(written)), punctuation)},
  {'text': store.joined(words, ' '), 'is_aligned': false,
   'shape': store.shape(store.joined(words, ' '), punctuation)}]]
.list_transform(lambda both_ways: both_ways[
    if(length(replace(both_ways[1].shape, ' ', '')) = list_sum(sizes), 1, 2)])
.list_transform(lambda shown: {
    'text': shown.text, 'is_aligned': shown.is_aligned,
    -- How many other characters come before each letter.
    'gaps': string_split(shown.shape, ' ')
        .list_transform(lambda run, n: list_resize([]::INTEGER[], length(run), (n - 1)::INTEGER))
        .flatten(),
    'letters': [greatest(first - span - 1, 0), first - 1, last, last + span]
        .list_transform(lambda place: coalesce(list_sum(sizes[:place]), 0)::INTEGER)})
.list_transform(lambda s: {
    'text': s.text, 'is_aligned': s.is_aligned,
    'opening': if(first - span > 1, s.letters[1] + 1 + s.gaps[s.letters[1] + 1], 1),
    'start': s.letters[2] + 1 + s.gaps[s.letters[2] + 1],
    'stop': s.letters[3] + s.gaps[s.letters[3]]  -- with the sign that ends "l'" or "Mr."
        + if(punctuation, 0, length(words[last]) - length(rtrim(words[last], '.'''))),
    'closing': if(last + span < len(words), s.letters[4] + s.gaps[s.letters[4]], length(s.text))})
.list_transform(lambda e: if(list_sum(sizes[first:last]) > 0, e, struct_update(
    e,  -- a treebank's symbol, such as %, has no letters: it follows the word before it
    start := coalesce(e.stop, 0) + instr(e.text[coalesce(e.stop, 0) + 1:], words[first]),
    stop := coalesce(e.stop, 0) + instr(e.text[coalesce(e.stop, 0) + 1:], words[first])
        + length(words[first]) - 1)))
.list_transform(lambda e: {
    'before': trim(e.text[e.opening:e.start - 1]), 'hit': e.text[e.start:e.stop],
    'after': trim(e.text[e.stop + 1:e.closing]), 'is_aligned': e.is_aligned})[1];

-- Each term with its letters, as `store.line` counts them where punctuation is no word.
CREATE OR REPLACE MACRO store.lettered() AS TABLE
SELECT id, text, if(regexp_matches(text, '[^a-z]'), store.shape(text, false).replace(' ', ''), text) AS bare
FROM store.terms;

CREATE OR REPLACE MACRO store.looked_up(ids, by_id) AS list_transform(ids, lambda id: by_id[id + 1]);

CREATE OR REPLACE MACRO store.sizes(ids, punctuation, spellings, letters) AS
list_transform(ids, lambda id: if(punctuation, length(replace(spellings[id + 1], ' ', '')), letters[id + 1]));

-- The text and words on either side of the sentences in a table (document, sentence, before, after),
-- which asks for so many words. Short sentences are rare, so half as many are taken to be enough.
CREATE OR REPLACE MACRO store.neighbours(places) AS TABLE
SELECT document, own AS sentence,
       string_agg(text, ' ' ORDER BY other) FILTER (other < own) AS text_before,
       string_agg(text, ' ' ORDER BY other) FILTER (other > own) AS text_after,
       flatten(list(words ORDER BY other) FILTER (other < own)) AS words_before,
       flatten(list(words ORDER BY other) FILTER (other > own)) AS words_after
FROM (
    SELECT document, sentence AS own, (sentence + unnest(range(-back, ahead + 1)))::INTEGER AS other
    FROM (
        SELECT document, sentence, max(if(before > 0, before // 2 + 1, 0)) AS back,
               max(if(after > 0, after // 2 + 1, 0)) AS ahead
        FROM query_table(places) GROUP BY ALL
    )
)
JOIN (SELECT document, sentence AS other, text, words FROM store.sentences) USING (document, other)
WHERE other <> own
GROUP BY document, own;

-- A text in pieces of about a word: between spaces, or by character in a script that has none.
CREATE OR REPLACE MACRO store.pieces(written) AS
regexp_extract_all(written, store.unspaced() || '\s*|[^\s' || store.unspaced()[2:] || '+\s*');
