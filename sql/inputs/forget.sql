-- Forgets some files. Their parts are marked as lost, until their groups are joined again.
UPDATE store.parts SET input = NULL WHERE input IN (SELECT id FROM store.inputs WHERE {condition});
DELETE FROM store.inputs WHERE {condition};
