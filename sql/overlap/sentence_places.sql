-- Gives the involved sentences their records, and their numbers in the whole file.
CREATE OR REPLACE TABLE involved AS
SELECT id, s.record, s.sentence + earlier AS sentence, is_dropped
FROM involved JOIN sentences s USING (id) JOIN offered ON piece = id >> {bits}
ORDER BY id;
