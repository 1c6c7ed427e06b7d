-- The result, in the order of the source. A name that several files have is preceded by its file.
CREATE TABLE dropped AS
WITH clashing AS (
    SELECT name FROM names GROUP BY name HAVING min(file) < max(file)
), named AS (
    SELECT id, if(name IN (FROM clashing), file || '/', '') || name || coalesce(':' || sentence, '') AS name
    FROM involved JOIN names USING (record)
), causes AS (
    SELECT copies.id, if(is_exact, 'copy', 'near-copy') AS reason, name
    FROM copies JOIN named ON named.id = original
    UNION ALL
    SELECT id, 'test set', name FROM leaks JOIN test_names ON number = test
)
SELECT named.name AS document, reason, causes.name AS "like"
FROM causes JOIN named USING (id)
ORDER BY id;

DROP TABLE names;
DROP TABLE copies;
DROP TABLE sketches;
