-- An empty table for the parts of words, and the words that the texts of each language have.
CREATE OR REPLACE TEMP TABLE word_parts (language VARCHAR, word VARCHAR, parts VARCHAR[]);

CREATE OR REPLACE TEMP TABLE word_parts_wanted AS
SELECT used.language, terms.text AS word
FROM (
    SELECT DISTINCT language, term
    FROM (SELECT document, unnest(words) AS term FROM store.sentences)
    JOIN store.documents ON id = document
) used
JOIN store.terms terms ON terms.id = used.term;
