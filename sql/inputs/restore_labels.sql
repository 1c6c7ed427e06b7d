-- Gives the documents of the files from id {first} on what hold_labels.sql held.
UPDATE store.documents d
SET label = coalesce(h.label, d.label),
    metadata = if(h.metadata IS NULL OR json_contains(d.metadata, h.metadata), d.metadata,
                  json_merge_patch(coalesce(d.metadata, '{{}}'), h.metadata))
FROM ({documents}) n JOIN held_labels h ON h.place + {first} = n.input AND h.own_name = n.own_name
WHERE n.id = d.id;
DROP TABLE held_labels;
