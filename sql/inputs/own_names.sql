-- The documents, with the part of each name that stays when their file is renamed.
SELECT d.*, if(i.parent IS NULL AND starts_with(d.given_name, i.name),
               d.given_name[length(i.name) + 1:], d.given_name) AS own_name
FROM store.documents d JOIN store.inputs i ON i.id = d.input
