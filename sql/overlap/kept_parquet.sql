-- The rows of some Parquet files that stay, in order.
COPY (
    SELECT pool.*
    FROM read_parquet(?, union_by_name = true, hive_partitioning = false) AS pool
    POSITIONAL JOIN marks
    WHERE marks.stays = 1
) TO {path} (FORMAT parquet, USE_TMP_FILE false)
