-- Channels and lexicons, kept by `channel --save DB` and `pronounce --save DB`.

-- <eps> stands for nothing. Two phones joined by + are adjacent steps of a merge or a split.
CREATE TABLE IF NOT EXISTS main.channels (channel TEXT, spoken TEXT, heard TEXT, count DOUBLE);

-- One row for each surface form; a word's probabilities sum to 1.
CREATE TABLE IF NOT EXISTS main.lexicons (lexicon TEXT, word TEXT, phones TEXT, probability DOUBLE);
