-- The names of one parent's groups, then those of the parts that were just read.
SELECT name FROM (
    SELECT name, input, false AS is_new FROM store.parts WHERE parent = $parent
    UNION ALL
    SELECT given_name, input, true FROM store.documents
    WHERE input IN (SELECT id FROM store.inputs WHERE parent = $parent)
) ORDER BY is_new, input, name
