-- Renames the parts that were just read.
UPDATE store.documents d SET given_name = o.new
FROM offered o
WHERE d.given_name = o.old AND d.input IN (SELECT id FROM store.inputs WHERE parent = $parent)
