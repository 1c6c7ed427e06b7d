-- Holds the labels and joined metadata of the offered files' documents, while they are read again.
CREATE TEMP TABLE held_labels AS
SELECT o.place, d.own_name,
       if(o.keeps_label AND d.label IS DISTINCT FROM i.label, d.label, NULL) AS label,
       (SELECT json_group_object(key, value) FROM json_each(d.metadata)
        WHERE i.joined IS NULL OR list_contains(i.joined, key)) AS metadata
FROM offered o JOIN store.inputs i USING (id) JOIN ({documents}) d ON d.input = i.id
