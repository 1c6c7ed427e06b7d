-- The files of documents that are about to go are no longer stored whole, so `add` reads them again.
UPDATE store.inputs SET fingerprint = NULL
WHERE id IN (SELECT input FROM store.documents WHERE {condition})
   OR id IN (
       SELECT p.input
       FROM store.parts p JOIN (FROM store.documents WHERE {condition}) d
         ON d.input = p.parent AND p.name = coalesce(d.metadata ->> 'window_of', d.given_name)
   )
