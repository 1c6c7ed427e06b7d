-- Each stored text as one utterance: its sentences as they were written, and its metadata.
SELECT d.corpus, d.name, d.label, any_value(d.metadata)::VARCHAR AS metadata,
       coalesce(string_agg(s.text, ' ' ORDER BY s.sentence), '') AS text
FROM documents d LEFT JOIN sentences s ON s.corpus = d.corpus AND s.document = d.name
GROUP BY d.corpus, d.name, d.label ORDER BY d.name
