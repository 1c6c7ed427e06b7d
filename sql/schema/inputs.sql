-- The files that were read. The fingerprint lets `add` skip those that have not changed.
CREATE TABLE store.inputs (
    id INTEGER, corpus VARCHAR, origin VARCHAR, name VARCHAR, fingerprint VARCHAR
);
