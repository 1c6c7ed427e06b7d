-- The documents of some corpora with their files, in the order in which files are read.
SELECT i.id, i.name, i.label, i.label_column, i.group_by,
       d.id, d.given_name, d.label, d.metadata, d.sentences, d.corpus
FROM db.store.documents d JOIN db.store.inputs i ON i.id = d.input
WHERE {corpora}
ORDER BY i.name, i.id, d.id
