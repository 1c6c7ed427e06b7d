-- The units that are dropped, or are kept in place of one. A document's id is its first record's.
CREATE TABLE involved AS
SELECT id, id AS record, NULL::BIGINT AS sentence, is_dropped
FROM (
    SELECT id, true AS is_dropped FROM copies
    UNION ALL SELECT id, true FROM leaks
    UNION ALL SELECT DISTINCT original, false FROM copies
)
ORDER BY id;
