-- The sentences that came tokenised and have a phrase in their text, with tabs between their words.
SELECT document, sentence, nfc_normalize(text), store.joined(store.looked_up(words, spellings), chr(9))
FROM (
    FROM store.sentences
    WHERE document IN (SELECT id FROM store.documents WHERE tokenizer IS NULL) AND {sentences}
      AND regexp_matches(store.straight(nfc_normalize(text)),
                         '(?i)(?:^|\W|\b)' || store.written_pattern({phrase}) || '(?:\W|\b|$)')
), (SELECT list(text ORDER BY id) AS spellings FROM store.terms)
