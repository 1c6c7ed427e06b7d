-- Counts the windows of an n-gram model: each word or sentence end with the words before it. The
-- `keys` hold a window's word ids from the last to the first, so their order is the model's trie.
SELECT {keys}, count(*)::INTEGER AS count FROM windows GROUP BY ALL ORDER BY {keys}
