-- Completes the rows of the files that were just read.
UPDATE store.inputs i
SET content = o.content, label = o.label, label_column = o.label_column,
    label_pattern = o.label_pattern, labelling = o.labelling, joined = o.joined::JSON::VARCHAR[],
    group_by = $group_by, parent = $parent
FROM offered o WHERE o.id = i.id
