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

-- How many letters come before each of some strings, and before their end.
CREATE OR REPLACE MACRO store.offsets(strings) AS
[strings.list_transform(lambda string: length(string))].list_transform(
    lambda sizes: range(len(sizes) + 1).list_transform(lambda n: coalesce(list_sum(sizes[:n]), 0)::BIGINT))[1];

-- How many letters of a text's `shape` come before each word's start and its stop, where the two
-- are not spelt alike. A run of letters that the words do not spell, such as "du", belongs to all
-- those, "de le", after which the two agree again. NULL if they never do, or past 500 words.
CREATE OR REPLACE MACRO store.spans(shape, words, punctuation) AS
if(len(words) > 500, [], [{
    'runs': string_split(translate(lower(shape), 'ı', 'i'), ' ').list_filter(lambda run: run <> '') || [chr(1)],
    'bare': string_split(translate(lower(store.joined(words, chr(9))), 'ı' || if(
        punctuation, ' ', ' !"#$%&''()*+,-./:;<=>?@[\]^_`{|}~°€£§«»“”‘’–—·'), 'i'), chr(9))}])
.list_transform(lambda t: {
    'runs': t.runs, 'to_run': store.offsets(t.runs), 'to_word': store.offsets(t.bare),
    'spelt': store.joined(t.bare, '') || chr(1)})
-- Each step finds one more such run, with its start and stop in the words' letters.
.list_transform(lambda t: struct_insert(t, found := list_reduce(
    range(abs(t.to_run[-1] - length(t.spelt))),
    lambda found, step: found || t.runs
        .list_transform(lambda run, n: {'run': n, 'start': t.to_run[n] + found[-1].shift})
        .list_filter(lambda r: r.run > found[-1].run
                               AND NOT starts_with(t.spelt[r.start + 1:], t.runs[r.run]))[:1]
        .list_transform(lambda r: struct_insert(r, stop := t.to_word
            .list_filter(lambda place: place > r.start).list_select([2, 1, 3, 4, 2])
            .list_filter(lambda place, n: starts_with(t.spelt[place + 1:], t.runs[r.run + 1])
                OR n = 5 AND t.to_run[r.run + 2] - t.to_run[r.run] <= 10)[1]))  -- two in a row
        .list_transform(lambda r: struct_insert(r, shift := r.stop - t.to_run[r.run + 1])),
    [{'run': 0::BIGINT, 'start': 0::BIGINT, 'stop': 0::BIGINT, 'shift': 0::BIGINT}])))
.list_filter(lambda t: t.to_run[-1] + t.found[-1].shift = length(t.spelt))
.list_transform(lambda t: t.to_word[:-2]
    .list_transform(lambda place: t.found.list_filter(lambda r: r.start <= place)[-1])
    .list_transform(lambda r, n: if(
        t.to_word[n] < r.stop,
        {'start': t.to_run[r.run], 'stop': t.to_run[r.run + 1], 'is_contracted': true},
        {'start': t.to_word[n] - r.shift, 'stop': t.to_word[n + 1] - r.shift, 'is_contracted': false})))[1];

-- The words from `first` to `last`, with `span` words on either side. `sizes` has the letters of
-- each of the `words`, which stand in for a text in which they cannot be placed. Each step is a
-- lambda, so that it is computed only once; large patterns stay outside them, where they are
-- compiled only once.
CREATE OR REPLACE MACRO store.line(written, words, sizes, first, last, span, punctuation) AS
[{'text': nfc_normalize(written),
  'shape': store.shape(store.without_marks(nfc_normalize(written)), punctuation)}]
.list_transform(lambda shown: {
    'text': shown.text,
    -- How many other characters come before each letter.
    'gaps': string_split(shown.shape, ' ')
        .list_transform(lambda run, n: list_resize([]::INTEGER[], length(run), (n - 1)::INTEGER))
        .flatten(),
    'letters': if(
        length(replace(shown.shape, ' ', '')) = list_sum(sizes),
        [greatest(first - span - 1, 0), first - 1, last, last + span]
            .list_transform(lambda place: coalesce(list_sum(sizes[:place]), 0)::BIGINT),
        [store.spans(shown.shape, words, punctuation)].list_transform(lambda spans: [
            spans[greatest(first - span, 1)].start, spans[first].start, spans[last].stop,
            spans[least(last + span, len(spans))].stop])[1])})
.list_transform(lambda s: {
    'text': s.text, 'size': s.letters[3] - s.letters[2],
    'opening': if(first - span > 1, s.letters[1] + 1 + s.gaps[s.letters[1] + 1], 1),
    'start': s.letters[2] + 1 + s.gaps[s.letters[2] + 1],
    'stop': s.letters[3] + s.gaps[s.letters[3]]  -- with the sign that ends "l'" or "Mr."
        + if(punctuation, 0, length(words[last]) - length(rtrim(words[last], '.'''))),
    'closing': if(last + span < len(words), s.letters[4] + s.gaps[s.letters[4]], length(s.text))})
.list_transform(lambda e: if(e.size > 0, e, struct_update(
    e,  -- a treebank's symbol, such as %, has no letters: it follows the word before it
    start := coalesce(e.stop, 0) + instr(e.text[coalesce(e.stop, 0) + 1:], words[first]),
    stop := coalesce(e.stop, 0) + instr(e.text[coalesce(e.stop, 0) + 1:], words[first])
        + length(words[first]) - 1)))
.list_transform(lambda e: if(
    e.size IS NULL,
    {'before': concat(store.joined(words[greatest(first - span, 1):first - 1], ' ')),
     'hit': store.joined(words[first:last], ' '),
     'after': concat(store.joined(words[last + 1:last + span], ' ')), 'is_aligned': false},
    {'before': trim(e.text[e.opening:e.start - 1]), 'hit': e.text[e.start:e.stop],
     'after': trim(e.text[e.stop + 1:e.closing]), 'is_aligned': true}))[1];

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
