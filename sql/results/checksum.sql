-- Changes with a table's columns or rows, but not with the order of the rows.
SELECT md5(concat_ws(' ',
    (SELECT list((column_name, column_type))::VARCHAR FROM (DESCRIBE main.{table})),
    count(*), sum(hash(*COLUMNS(*)))
))
FROM main.{table}
