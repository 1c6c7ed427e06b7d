-- For each row, the metadata at the JSON pointer $pointer, as text.
SELECT nullif(trim(d.metadata ->> $pointer), '')
FROM scratch.rows r JOIN store.documents d USING (id) ORDER BY r.row
