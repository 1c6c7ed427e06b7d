-- The file of each selected text, or NULL for Python data.
SELECT if(documents.reader IS NULL, NULL, inputs.origin)
FROM scratch.rows
JOIN store.documents USING (id)
LEFT JOIN db.store.inputs ON inputs.id = documents.input
ORDER BY rows.row
