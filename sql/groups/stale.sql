-- The groups of one parent that have lost a file, or gained a part that was just read.
CREATE TEMP TABLE stale_groups AS
SELECT name FROM store.parts WHERE parent = $parent AND input IS NULL
UNION
SELECT given_name FROM store.documents
WHERE input IN (SELECT id FROM store.inputs WHERE parent = $parent)
