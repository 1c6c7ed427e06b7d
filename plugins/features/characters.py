"""Character sequences."""

import textcomp

# A sentence is its words joined by one space; in Japanese, Chinese and Thai, by nothing.
# It is cut into overlapping pieces, since finding a place in a long string is slow.
CHARACTERS = """
WITH lines AS (
    SELECT t.corpus, t.document,
           array_to_string(list(word ORDER BY position), '\x1f')
               .replace('\x1f', if(any_value(d.language) IN ('ja', 'zh', 'th'), '', ' '))
               .regexp_extract_all('(?s).{1,100}') AS pieces
    FROM tokens t JOIN documents d ON d.corpus = t.corpus AND d.name = t.document
    GROUP BY t.corpus, t.document, sentence
), pieces AS (
    SELECT corpus, document, concat(piece, left(following, {n} - 1)) AS piece
    FROM (SELECT * EXCLUDE pieces, unnest(pieces) piece, unnest(pieces[2:]) following FROM lines)
)
SELECT corpus, document, substring(piece, unnest(range(1, length(piece) - {n} + 2)), {n}) AS ngram
FROM pieces
"""


@textcomp.hookimpl
def register_features(register: textcomp.Register) -> None:
    register(textcomp.Features("char-N", "N characters in a row", sql=CHARACTERS))
