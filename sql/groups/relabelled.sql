-- The stored documents, with the labels and metadata that this run's options give them.
SELECT d.* REPLACE (r.label AS label, r.metadata::JSON AS metadata)
FROM db.store.documents d JOIN memory.relabelled.documents r ON r.id = d.id
