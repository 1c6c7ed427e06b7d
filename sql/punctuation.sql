-- Each punctuation mark with the word that follows it, from the sentences as written.
-- Curly and straight quotation marks count as the same.
SELECT corpus, document, translate(lower(mark), '‘’“”', '''''""') AS ngram
FROM (
    SELECT corpus, document, unnest(regexp_extract_all(text, '[\pP\pS] ?[\pL\pM\pN]{0,12}')) AS mark
    FROM sentences
)
