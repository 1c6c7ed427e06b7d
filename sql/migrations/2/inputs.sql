-- schema/inputs.sql explains these.
ALTER TABLE store.inputs ADD COLUMN content VARCHAR;
ALTER TABLE store.inputs ADD COLUMN label VARCHAR;
ALTER TABLE store.inputs ADD COLUMN label_column VARCHAR;
ALTER TABLE store.inputs ADD COLUMN group_by VARCHAR;
ALTER TABLE store.inputs ADD COLUMN parent INTEGER;
UPDATE store.inputs SET label = split_part(name, '/', 1) WHERE contains(name, '/');

CREATE TABLE store.parts (
    parent INTEGER, input INTEGER, name VARCHAR, first INTEGER, sentences INTEGER,
    label VARCHAR, metadata JSON
);
