-- Counts each word and sentence end with the words before it: the windows of an n-gram model.
-- `starts` is the order less one times -1, which fills the places before a sentence; -2 ends it.
SELECT {keys}, count(*)::INTEGER AS count
FROM (
    SELECT {shifted}
    FROM (
        SELECT list_concat({starts}::INTEGER[], coalesce({items}, []), [-2]) AS items
        FROM {table}
        WHERE {portion}
    )
)
GROUP BY ALL
