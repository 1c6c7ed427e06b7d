-- Format 2 did not record that a query read another result, so its rows may come from any text.
INSERT INTO store.result_sources (result)
SELECT name FROM store.results
WHERE ends_with(name, '_rows') AND (SELECT count(*) FROM store.results) > 1;
