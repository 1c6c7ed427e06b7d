-- Format 1 knew a window only by its name, TEXT#001, and cut windows of one length without overlap.
UPDATE store.documents
SET metadata = json_merge_patch(coalesce(metadata, '{}'), json_object(
    'window_of', regexp_replace(given_name, '#\d{3,}$', ''),
    'window_start', (regexp_extract(given_name, '\d+$')::BIGINT - 1) * tokens + 1
))
WHERE regexp_matches(given_name, '.#\d{3,9}$')
  AND (input, regexp_replace(given_name, '\d+$', '001'), tokens)
      IN (SELECT (input, given_name, tokens) FROM store.documents);
