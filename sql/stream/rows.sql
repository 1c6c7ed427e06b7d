-- The documents that were one row of a table or of JSON, as far as a database can tell: a longer
-- one is taken to be many rows with one id.
SELECT id FROM db.store.documents
WHERE id BETWEEN {first} AND {last} AND sentences <= 1000
  AND reader IN ('csv', 'json', 'lhotse', 'ljspeech', 'nemo', 'parquet', 'xlsx')
