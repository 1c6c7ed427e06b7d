-- The rows of some Parquet files that are not `gone`, in order.
COPY (
    SELECT pool.*
    FROM read_parquet(?, union_by_name = true, hive_partitioning = false) AS pool
    ANTI JOIN gone ON gone.file = pool.file_index AND gone.row = pool.file_row_number
    ORDER BY pool.file_index, pool.file_row_number
) TO {path} (FORMAT parquet, USE_TMP_FILE false)
