-- The type that fits all the values of one metadata column, and a value that is no number or date.
-- Numbers stay text if two spellings would become one, as the ids 7 and 007 would.
WITH found AS (
    SELECT DISTINCT trim({value}) AS value FROM {documents} WHERE lower(trim({value})) NOT IN {missing}
), typed AS (
    SELECT value,
           if(regexp_full_match(value, '[-+]?\d+'), try_cast(value AS BIGINT), NULL) AS whole,
           if(regexp_full_match(value, '[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?'),
              try_cast(value AS DOUBLE), NULL) AS number,
           if(regexp_matches(value, '^\d\d\d\d[-/]'), try_cast(value AS TIMESTAMP), NULL) AS moment
    FROM found
)
SELECT CASE WHEN count(*) = 0 THEN 'VARCHAR'
            WHEN count(DISTINCT whole) = count(*) THEN 'BIGINT'
            WHEN count(number) = count(*) AND count(whole) < count(*)
                 AND bool_and(whole IS NOT NULL OR regexp_matches(value, '[.eE]')) THEN 'DOUBLE'
            WHEN count(moment) = count(*) THEN if(bool_and(moment = moment::DATE), 'DATE', 'TIMESTAMP')
            WHEN bool_and(lower(value) IN ('true', 'false')) THEN 'BOOLEAN'
            WHEN bool_and(starts_with(value, '[') AND json_valid(value)) THEN 'VARCHAR[]'
            ELSE 'VARCHAR' END,
       min(value) FILTER (number IS NULL AND moment IS NULL)
FROM typed
