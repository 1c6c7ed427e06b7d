-- A batch of a stream of sentences.
SELECT document, sentence, text, words FROM store.sentences WHERE {condition} AND len(words) > 0
