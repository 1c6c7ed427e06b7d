-- Programs should read the views in views.sql; these tables can change between formats.
CREATE SCHEMA store;

CREATE TABLE store.format (application VARCHAR, version INTEGER);
INSERT INTO store.format VALUES ('textcomp', 3);

-- Every word, lemma, tag and rule, once. Ids run from 0 without gaps.
CREATE TABLE store.terms (id INTEGER, text VARCHAR);

CREATE TABLE store.corpora (
    corpus VARCHAR,
    keep_case BOOLEAN,
    keep_punctuation BOOLEAN,
    tagged BOOLEAN,      -- whether new texts are tagged too
    tagger VARCHAR,      -- NULL: each language's own
    features VARCHAR[]   -- whose counts are kept up to date
);

CREATE TABLE store.documents (
    id INTEGER,
    input INTEGER,
    corpus VARCHAR,
    name VARCHAR,        -- unique in its corpus
    given_name VARCHAR,  -- as its reader gave it
    label VARCHAR,
    language VARCHAR,
    tokenizer VARCHAR,   -- NULL if it came tokenised
    sentences INTEGER,
    tokens BIGINT,
    metadata JSON,
    reader VARCHAR,      -- NULL for Python data
    encoding VARCHAR,    -- NULL for a binary format
    layout VARCHAR       -- lines, prose or tokenised
);

-- The tokens: a sentence's words are a list of term ids, four bytes each before compression.
CREATE TABLE store.sentences (document INTEGER, sentence INTEGER, text VARCHAR, words INTEGER[]);

-- What a treebank gave, empty or NULL where it gave nothing. `kinds` are universal tags, by their
-- number, and `xpos` the treebank's own.
CREATE TABLE store.annotations (
    document INTEGER, sentence INTEGER,
    lemmas INTEGER[], pos INTEGER[], kinds INTEGER[], rules INTEGER[], tree VARCHAR,
    xpos INTEGER[], feats INTEGER[], deprels INTEGER[]
);

-- What a tagger gave, and which one it was. A lemmatiser leaves `pos` and `kinds` empty.
CREATE TABLE store.tags (
    document INTEGER, sentence INTEGER, lemmas INTEGER[], pos INTEGER[], kinds INTEGER[]
);
CREATE TABLE store.taggings (document INTEGER, tagger VARCHAR, version VARCHAR);

-- Each row has a table store.counts_<id> (document, t1 ... tn, count), made by count_runs.sql,
-- or (document, ngram, count) for features defined in SQL.
CREATE TABLE store.features (id INTEGER, name VARCHAR, definition VARCHAR);

-- The documents whose counts are in those tables.
CREATE TABLE store.counted (features INTEGER, document INTEGER);
