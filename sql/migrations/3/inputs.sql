-- schema/inputs.sql explains these.
ALTER TABLE store.inputs ADD COLUMN label_pattern VARCHAR;
ALTER TABLE store.inputs ADD COLUMN labelling VARCHAR;
ALTER TABLE store.inputs ADD COLUMN joined VARCHAR[];
CREATE TABLE store.removed (corpus VARCHAR, origin VARCHAR, content VARCHAR, name VARCHAR);
