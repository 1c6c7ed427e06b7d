-- Whether a corpus's names need another look. Those that one input gives are distinct.
SELECT min(input) <> max(input) OR bool_or(name <> given_name) FROM store.documents WHERE corpus = ?
