-- The working tables of a search for copies. A place is where a text's words are in the spool.
CREATE TABLE texts (id BIGINT, key BIGINT);
CREATE TABLE sketches (id BIGINT, place BIGINT, length BIGINT, {bands});

-- For the texts of a crowd, a sketch of the words that are not the crowd's.
CREATE TABLE own_words (place BIGINT, own BIGINT, length BIGINT, {bands});

-- A text with the first that shares a key with it, and how many do.
CREATE TABLE candidates (place BIGINT, first BIGINT, sharing BIGINT, is_own BOOLEAN);
CREATE TABLE verified (place BIGINT, original BIGINT);
