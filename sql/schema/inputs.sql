-- The files that were read.
CREATE TABLE store.inputs (
    id INTEGER,
    corpus VARCHAR,
    origin VARCHAR,        -- its absolute path
    name VARCHAR,
    fingerprint VARCHAR,   -- its size, and a hash of bytes, options and plugins; `add` compares it
    content VARCHAR,       -- a hash of the bytes alone, by which a moved file is known
    label VARCHAR,         -- that its folder gives it
    label_column VARCHAR,  -- the options that it was read with
    group_by VARCHAR,
    parent INTEGER,        -- for files that were grouped together, the input that owns the groups
    label_pattern VARCHAR,
    labelling VARCHAR,     -- a hash of the options that label, and of the --metadata table
    joined VARCHAR[]       -- the columns that such a table gave; NULL if that is not known
);

-- Each file's part of each group, so that one file can change while the others' text stays.
CREATE TABLE store.parts (
    parent INTEGER,
    input INTEGER,
    name VARCHAR,          -- the group's
    first INTEGER,         -- the number of the part's first sentence in the group
    sentences INTEGER,
    label VARCHAR,
    metadata JSON
);

-- The texts that `remove` took out of files, so that `add` leaves them out. All four are hashes.
CREATE TABLE store.removed (
    corpus VARCHAR,
    origin VARCHAR,
    content VARCHAR,
    name VARCHAR           -- see removed/hashes.sql; NULL for all of the file
);
