-- Forgets the parts and files of which no text is left.
DELETE FROM store.parts WHERE rowid IN (
    SELECT p.rowid FROM store.parts p ANTI JOIN store.documents d
      ON d.input = p.parent AND p.name = coalesce(d.metadata ->> 'window_of', d.given_name)
);
DELETE FROM store.inputs
WHERE id NOT IN (SELECT input FROM store.documents) AND id NOT IN (SELECT input FROM store.parts);
