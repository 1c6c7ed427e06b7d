-- Moves newly read documents into the store. `offered` has what is known only after reading, with
-- a row for each of `incoming`, in the same order.
INSERT INTO store.documents BY NAME
SELECT i.id, input, corpus, name, name AS given_name, nullif(label, '') AS label, language,
       nullif(tokenizer, '') AS tokenizer, sentences, tokens, nullif(metadata, '') AS metadata,
       nullif(reader, '') AS reader, nullif(encoding, '') AS encoding, nullif(layout, '') AS layout
FROM incoming i POSITIONAL JOIN offered;
DROP TABLE incoming;
