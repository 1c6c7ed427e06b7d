-- Records the documents that meet a condition as removed. A text's last window takes all of it.
INSERT INTO store.removed
SELECT DISTINCT corpus, origin, content, if(kept.input IS NULL, whole, one_window)
FROM ({hashes})
LEFT JOIN (SELECT DISTINCT input, text_name FROM ({documents}) WHERE NOT ({condition})) kept
USING (input, text_name);

DELETE FROM store.removed
WHERE length(name) > 32 AND (corpus, origin, content, name[:32]) IN (FROM store.removed WHERE name IS NOT NULL);
