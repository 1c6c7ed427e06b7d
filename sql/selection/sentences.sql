-- A passage of a stored pool.
SELECT document, sentence, text, words FROM store.sentences WHERE {condition} AND len(words) > 0
