-- Channels, lexicons and command lists, kept by `--save DB:NAME`.
-- Format 1 made the first two on demand. A user's own table of one of these names stays.

-- <eps> stands for nothing. Two phones joined by + are adjacent steps of a merge or a split.
CREATE TABLE IF NOT EXISTS main.channels (channel TEXT, spoken TEXT, heard TEXT, count DOUBLE);

-- One row for each surface form; a word's probabilities sum to 1.
CREATE TABLE IF NOT EXISTS main.lexicons (lexicon TEXT, word TEXT, phones TEXT, probability DOUBLE);

-- One row for each wording. Those with the same intent mean the same; NULL is an intent of its own.
CREATE TABLE IF NOT EXISTS main.command_lists (
    command_list TEXT, command TEXT, intent TEXT, frequency DOUBLE
);
