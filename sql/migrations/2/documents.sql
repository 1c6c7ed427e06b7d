-- How each text was read. Format 1 did not record it.
ALTER TABLE store.documents ADD COLUMN reader VARCHAR;
ALTER TABLE store.documents ADD COLUMN encoding VARCHAR;
ALTER TABLE store.documents ADD COLUMN layout VARCHAR;
