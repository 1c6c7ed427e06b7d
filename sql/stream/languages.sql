-- The documents of a batch that were cut into words by the rules of another language.
SELECT list(id), keep_case, keep_punctuation, language, tokenizer
FROM store.documents JOIN store.corpora USING (corpus)
WHERE id BETWEEN {first} AND {last} AND language <> ? AND tokenizer IS NOT NULL
GROUP BY ALL
