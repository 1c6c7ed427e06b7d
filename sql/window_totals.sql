-- How many windows windows.sql will cut, and how many words come after the last ones.
SELECT coalesce(sum((tokens - {size}) // {step} + 1), 0), coalesce(sum((tokens - {size}) % {step}), 0)
FROM store.documents WHERE id >= {first} AND tokens > {size}
