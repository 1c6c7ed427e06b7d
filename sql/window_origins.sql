-- For each row, the text that it is a window of (or else itself), numbered in the order of the rows.
WITH described AS (
    SELECT id, input, metadata, metadata ->> 'window_of' AS window_of FROM store.documents
), placed AS (
    SELECT row, coalesce(window_of, name) AS name,
           if(window_of IS NULL, row, min(row) OVER (PARTITION BY input, window_of)) AS first_row,
           coalesce(try_cast(metadata ->> 'window_start' AS BIGINT), 0) AS start,
           coalesce((metadata ->> 'unlabelled') = 'true' AND label = window_of, false) AS is_unlabelled
    FROM scratch.rows JOIN described USING (id)
)
SELECT (dense_rank() OVER (ORDER BY first_row) - 1)::INTEGER AS text, name, start,
       is_unlabelled::INTEGER AS is_unlabelled
FROM placed ORDER BY row
