-- Each occurrence of a word or phrase, with up to `span` words of its sentence on either side.
CREATE OR REPLACE MACRO main.concordance(phrase, span := 5, texts := NULL) AS TABLE
WITH spelt AS (
    SELECT document, sentence, first, last, list(t.text ORDER BY place) AS line,
           least(first - 1, span) AS lead
    FROM (
        SELECT document, sentence, first, last, unnest(line) AS id, unnest(range(len(line))) AS place
        FROM (SELECT *, words[greatest(first - span, 1):last + span] AS line FROM store.hits(phrase, texts))
    )
    JOIN store.terms t USING (id)
    GROUP BY document, sentence, first, last
)
SELECT d.corpus, d.name AS document, sentence,
       array_to_string(line[:lead], ' ') AS before,
       array_to_string(line[lead + 1:lead + 1 + last - first], ' ') AS hit,
       array_to_string(line[lead + 2 + last - first:], ' ') AS after
FROM spelt JOIN store.documents d ON d.id = spelt.document
ORDER BY d.corpus, d.name, sentence, first;
