-- For the n-grams in `offered`, each as shown and as spelt,
-- each document's count and a few of its hits, drawn at random.
CREATE OR REPLACE TEMP TABLE sampled AS
WITH wanted AS MATERIALIZED (
    SELECT ngram, list(t.id ORDER BY place) AS ids, ids[1] AS item
    FROM (SELECT ngram, unnest(parts) AS text, unnest(range(len(parts))) AS place
          FROM (SELECT ngram, string_split(spelt, ' ') AS parts FROM offered))
    LEFT JOIN store.terms t USING (text) GROUP BY ngram
)
SELECT ngram, document, count(*) AS count,
       min_by({{'sentence': sentence, 'first': first, 'last': first + len(ids) - 1}},
              hash(document, sentence, first), {lines}) AS places
FROM (
    SELECT document, sentence, {items} AS items, unnest({items}) AS item,
           unnest(range(1, len(words) + 1)) AS first, {is_kept} AS is_kept
    FROM store.{table}
)
JOIN wanted USING (item)
WHERE is_kept AND (len(ids) = 1 OR items[first:first + len(ids) - 1] = ids)
GROUP BY ngram, document
