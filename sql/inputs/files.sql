-- A corpus's files, without the inputs that only own groups.
SELECT id, origin, name, label, fingerprint, content, parent, group_by,
       label_column, label_pattern, labelling, joined
FROM store.inputs
WHERE corpus = ? AND (group_by IS NULL OR parent IS NOT NULL)
ORDER BY id
