SELECT record, bool_or(is_dropped)::INTEGER AS is_dropped
FROM involved WHERE record BETWEEN {first} AND {last}
GROUP BY record ORDER BY record
