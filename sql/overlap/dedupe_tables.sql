-- The working tables of `dedupe`, beside those of its search for copies.
CREATE TABLE leaks (id BIGINT, test BIGINT);
CREATE TABLE test_names (number BIGINT, name VARCHAR);

-- Filled only where sentences are the units.
CREATE TABLE sentences (id BIGINT, record BIGINT, sentence BIGINT, text VARCHAR);

-- Of the records that the result mentions.
CREATE TABLE names (record BIGINT, file VARCHAR, name VARCHAR);
