-- Changes with some rows or their columns, but not with the order of the rows.
SELECT md5(concat_ws(' ',
    (SELECT list((column_name, column_type))::VARCHAR FROM (DESCRIBE FROM {rows})),
    count(*), sum(hash(*COLUMNS(*)))
))
FROM {rows}
