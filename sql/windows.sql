-- Cuts the documents from id {first} on that have over {size} words into windows of exactly that
-- many, one every {step} words, numbered from id {next}. Words after the last window are left out.
CREATE TEMP TABLE windows AS
SELECT ({next} - 1 + row_number() OVER (ORDER BY id, place))::INTEGER AS new, id AS old, place
FROM (
    SELECT id, unnest(range((tokens - {size}) // {step} + 1)) AS place
    FROM store.documents WHERE id >= {first} AND tokens > {size}
);

-- A piece is the part of one sentence that falls in one window.
CREATE TEMP TABLE pieces AS
SELECT w.new, s.document, s.sentence,
       (row_number() OVER (PARTITION BY w.new ORDER BY s.sentence))::INTEGER AS number,
       greatest(s.place * {step} - before, 0) + 1 AS first,
       least(s.place * {step} + {size} - before, length) AS last,
       last - first + 1 = length AS is_whole
FROM (
    SELECT *, unnest(range(greatest(before - {size} + {step}, 0) // {step},
                           (before + length - 1) // {step} + 1)) AS place
    FROM (
        SELECT document, sentence, len(words) AS length,
               (sum(len(words)) OVER (PARTITION BY document ORDER BY sentence))::BIGINT
                   - len(words) AS before
        FROM store.sentences WHERE document IN (SELECT old FROM windows)
    )
) s
JOIN windows w ON w.old = s.document AND w.place = s.place;

-- A sentence that is cut has its words for a text, and no tree.
INSERT INTO store.sentences
WITH cut AS (
    SELECT new, number, is_whole, text, words[first:last] AS words
    FROM pieces JOIN store.sentences USING (document, sentence)
), spelt AS (
    SELECT new, number, string_agg(t.text, ' ' ORDER BY position) AS text
    FROM (SELECT new, number, unnest(words) AS id, unnest(range(len(words))) AS position
          FROM cut WHERE NOT is_whole)
    JOIN store.terms t USING (id) GROUP BY ALL
)
SELECT new, number, coalesce(spelt.text, cut.text), words
FROM cut LEFT JOIN spelt USING (new, number) ORDER BY new, number;

INSERT INTO store.annotations
SELECT new, number, lemmas[first:last], pos[first:last], kinds[first:last],
       CASE WHEN is_whole THEN rules ELSE [] END, CASE WHEN is_whole THEN tree ELSE '' END,
       xpos[first:last], feats[first:last], deprels[first:last]
FROM pieces JOIN store.annotations USING (document, sentence);

-- A window's metadata names its text and its first word. Without a label, it takes the text's name.
INSERT INTO store.documents
SELECT d.* REPLACE (
    w.new AS id, d.name || suffix AS name, d.name || suffix AS given_name,
    coalesce(d.label, d.name) AS label, p.sentences AS sentences, {size} AS tokens,
    json_merge_patch(coalesce(d.metadata, '{{}}'), json_object(
        'window_of', d.name, 'window_start', place * {step} + 1,
        'unlabelled', if(d.label IS NULL, true, NULL)
    )) AS metadata
)
FROM (SELECT *, printf('#%03d', place + 1) AS suffix FROM windows) w
JOIN store.documents d ON d.id = w.old
JOIN (SELECT new, count(*) AS sentences FROM pieces GROUP BY new) p USING (new)
ORDER BY w.new;

DELETE FROM store.sentences WHERE document IN (SELECT old FROM windows);
DELETE FROM store.annotations WHERE document IN (SELECT old FROM windows);
DELETE FROM store.documents WHERE id IN (SELECT old FROM windows);
DROP TABLE pieces;
DROP TABLE windows;
