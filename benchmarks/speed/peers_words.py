"""Lexical diversity with LexicalRichness. The function returns the step that is timed."""

import re

from peers import WORD, read


def diversity(source):
    from lexicalrichness import LexicalRichness

    texts = [re.findall(WORD, text.lower()) for text in read(source)]

    def step():
        for words in texts:
            text = LexicalRichness(words, preprocessor=None, tokenizer=None)
            text.mattr(50), text.mtld(0.72)

    return step
