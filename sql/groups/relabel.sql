-- Gives the documents of a temporary database their new labels and metadata.
UPDATE store.documents d SET label = r.label, metadata = r.metadata
FROM memory.relabelled.documents r WHERE r.id = d.id;
DROP SCHEMA memory.relabelled CASCADE;
