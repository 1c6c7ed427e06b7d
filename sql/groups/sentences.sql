-- Copies runs of sentences from their old documents to their groups, in one of the store's tables.
INSERT INTO store.{table}
SELECT t.* REPLACE (m.new AS document, t.sentence - m.first + m.start AS sentence)
FROM store.{table} t
JOIN moves m ON m.old = t.document AND t.sentence >= m.first AND t.sentence < m.first + m.sentences
ORDER BY m.new, m.start, t.sentence
