-- The keys of the documents' metadata.
SELECT DISTINCT unnest(json_keys(metadata)) AS key FROM {documents} ORDER BY key
