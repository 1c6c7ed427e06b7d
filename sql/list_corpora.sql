-- What each corpus holds.
SELECT c.corpus, count(d.id) AS documents, coalesce(sum(d.tokens), 0)::BIGINT AS tokens,
       coalesce(sum(d.sentences), 0)::BIGINT AS sentences,
       string_agg(DISTINCT d.language, ' ' ORDER BY d.language) AS languages,
       any_value(c.tagged) OR c.corpus IN (
           SELECT corpus FROM store.documents
           WHERE id IN (SELECT document FROM store.annotations WHERE len(pos) > 0)
       ) AS tagged,
       array_to_string(any_value(c.features), ' ') AS features,
       string_agg(DISTINCT d.reader, ' ' ORDER BY d.reader) AS readers,
       string_agg(DISTINCT d.encoding, ' ' ORDER BY d.encoding) AS encodings,
       string_agg(DISTINCT d.layout, ' ' ORDER BY d.layout) AS layouts
FROM store.corpora c JOIN store.documents d USING (corpus)
GROUP BY c.corpus ORDER BY c.corpus
