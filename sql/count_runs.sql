-- Counts runs of consecutive items within sentences. Each place in a run is an integer column of
-- its own (t1, t2, ...), so keys cannot collide or overflow however large the vocabulary or n.
SELECT {owner} AS document, {keys}, count(*)::INTEGER AS count
FROM (
    SELECT document, {shifted}
    FROM (SELECT document, {items} AS items FROM store.{table} WHERE {documents})
)
WHERE {is_counted}
GROUP BY ALL
