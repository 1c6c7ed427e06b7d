-- The inputs that own groups which were cut into windows.
SELECT DISTINCT p.parent
FROM store.parts p ANTI JOIN store.documents d ON d.input = p.parent AND d.given_name = p.name
