-- The documents, with the name of the text that each is or was cut from, less its file's name.
SELECT d.*, if(i.parent IS NULL AND starts_with(text_name, i.name)
                   AND text_name[length(i.name) + 1] IN ('', '/', '#', ':'),
               text_name[length(i.name) + 1:], text_name) AS own_name
FROM (SELECT *, coalesce(metadata ->> 'window_of', given_name) AS text_name FROM store.documents) d
JOIN store.inputs i ON i.id = d.input
