-- Gives the documents of the files from id {first} on what hold_labels.sql held.
-- A file that has no value to group by, and lay in one group, had that value from the table.
UPDATE store.documents d SET given_name = h.own_name
FROM (SELECT place, min(own_name) AS own_name FROM held_labels GROUP BY 1 HAVING count(*) = 1) h,
     store.inputs i
WHERE d.input = h.place + {first} AND i.id = d.input AND d.given_name = '(no ' || i.group_by || ')';

UPDATE store.documents d
SET label = coalesce(h.label, d.label),
    metadata = if(h.metadata IS NULL OR json_contains(d.metadata, h.metadata), d.metadata,
                  json_merge_patch(coalesce(d.metadata, '{{}}'), h.metadata))
FROM ({documents}) n JOIN held_labels h ON h.place + {first} = n.input AND h.own_name = n.own_name
WHERE n.id = d.id;
DROP TABLE held_labels;
