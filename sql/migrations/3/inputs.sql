-- schema/inputs.sql explains these.
CREATE TABLE store.removed (corpus VARCHAR, hash VARCHAR);
