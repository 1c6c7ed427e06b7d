-- The id of the likely rarest of some words, if every text would store them exactly so.
SELECT max(id) FROM store.terms
WHERE text IN (SELECT unnest(?)) AND NOT EXISTS (
    FROM store.documents JOIN store.corpora USING (corpus)
    WHERE tokenizer IS DISTINCT FROM 'unicode' OR keep_case OR keep_punctuation
       OR language IN ('tr', 'az', 'crh')
)
