-- The start of each offered document as written, in the order of the offer.
SELECT if(len(start) > {characters}, left(start, {characters} - 1) || '…', start) AS text
FROM (
    SELECT place, coalesce(string_agg(left(text, {characters} + 1), ' ' ORDER BY sentence), '') AS start
    FROM offered LEFT JOIN (FROM store.sentences WHERE sentence <= {sentences}) USING (document)
    GROUP BY place
)
ORDER BY place
