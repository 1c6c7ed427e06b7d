-- Holds the labels and joined metadata of the offered files' texts, while they are read again.
CREATE TEMP TABLE held_labels AS
SELECT DISTINCT o.place, d.own_name,
       if(o.keeps_label AND d.label IS DISTINCT FROM i.label, d.label, NULL) AS label,
       (SELECT json_group_object(key, value) FROM json_each(d.metadata)
        WHERE coalesce(list_contains(i.joined, key), true)
          AND key NOT IN ('window_of', 'window_start', 'unlabelled')) AS metadata
FROM offered o JOIN store.inputs i USING (id) JOIN (
    SELECT input, own_name, nullif(label, metadata ->> 'window_of') AS label, metadata FROM ({documents})
    UNION ALL
    SELECT input, name, label, metadata FROM store.parts
) d ON d.input = i.id
