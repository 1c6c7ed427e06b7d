-- Each text whose key an earlier one has. These need no sketch.
CREATE TABLE exact_copies AS
SELECT id, original
FROM texts JOIN (SELECT key, min(id) AS original FROM texts GROUP BY key HAVING count(*) > 1) USING (key)
WHERE id > original;

DROP TABLE texts;
DELETE FROM sketches WHERE id IN (SELECT id FROM exact_copies);
