-- The tables in `main` that --store made. One whose checksum no longer fits has become the user's.
-- A lexicon or command list that --save made is named like `lexicon:home`.
CREATE TABLE store.results (name VARCHAR, checksum VARCHAR);

-- The texts that each was computed from. NULL stands for any. Paths and names are MD5 hashes,
-- since they may be those of files that the database does not hold.
CREATE TABLE store.result_sources (result VARCHAR, corpus VARCHAR, origin VARCHAR, name VARCHAR);
