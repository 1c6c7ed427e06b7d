-- The places of the offered sentences that a table of sentences has too.
SELECT place
FROM scratch.offered_sentences
WHERE items IN (
    SELECT {items} FROM {table} SEMI JOIN scratch.offered_sentences o ON o.items = {items}
)
