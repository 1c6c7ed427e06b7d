-- A text that came tokenised and has a phrase as written, though its tokens do not.
SELECT min(name) FROM store.sentences JOIN store.documents ON id = document
WHERE tokenizer IS NULL AND language NOT IN ('ja', 'zh') AND regexp_matches(
    store.straight(text),
    '(?i)(?:^|[\s"(])' || replace(store.written_pattern({phrase}), '\W*', '\s+') || '(?:[\s,.;:!?")]|$)')
