-- The collocates of a table of hits, by the macro that `collocations` in SQL uses too.
WITH tokens AS NOT MATERIALIZED (
    SELECT document, sentence, {items} AS items FROM store.{table}
), nodes AS (
    FROM {hits} JOIN tokens USING (document, sentence)
), item_totals AS (
    {totals}
)
SELECT word, together, log_dice, count, on_left, on_right, pmi, log_likelihood
FROM store.collocates('nodes', 'item_totals', {left}, {right}, {at_least})
WHERE word NOT IN (SELECT unnest({stop_words}::VARCHAR[]))
ORDER BY log_dice DESC, word
