-- New documents as they are read. An empty string stands for NULL.
CREATE TEMP TABLE incoming (
    id INTEGER, name VARCHAR, label VARCHAR, language VARCHAR, tokenizer VARCHAR, metadata VARCHAR
);
