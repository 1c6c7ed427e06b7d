"""Writes 1-words.duckdb.gz when textcomp 0.1.0 runs it. It is its own plugin."""

import gzip
import tempfile
from pathlib import Path

import textcomp

TEXTS = {
    "en": 'Ray et al. (2004) paid 1,250.50 at 7:30. "Why?" he said. [noise] It was 3.5 times more.',
    "de": "Wir fahren am 3. Mai los. Wir brauchen z. B. Brot.",
    "fr": "L'arbre est dans le jardin. Il parle d’arbre aujourd'hui.",
    "tr": "İki ışık yandı. Işık iki gün yandı.",
    "pl": "Wczoraj wieczorem poszliśmy do kina i zjedliśmy kolację.",
    "lines": "wake me at 7 a.m.\nplay some music\nwhat time is it?\nturn on the light\nstop\ngo",
}
INITIALS = "SELECT corpus, document, left(word, 1) AS ngram FROM tokens"


def build(path):
    textcomp.add(path, TEXTS, corpus="raw", tag=True, features=["char-2", "lemma"])


def tag(words, _):
    return textcomp.Tags(textcomp.Coded.of("X" for _ in words.tokens.codes), words.tokens)


@textcomp.hookimpl
def register_tokenizers(register):
    split = lambda texts: textcomp.Words.of(map(str.split, texts))  # noqa: E731
    register(textcomp.Tokenizer("spaces", "", split=split))


@textcomp.hookimpl
def register_taggers(register):
    register(textcomp.Tagger("exes", "", tag=tag))


@textcomp.hookimpl
def register_features(register):
    register(textcomp.Features("initial", "", sql=INITIALS))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sample.duckdb")
        build(path)
        own = {"tokenizer": "spaces", "tagger": "exes", "features": "initial"}
        textcomp.add(path, {"p": "x-ray 3.5"}, corpus="plugin", plugins=[__file__], **own)
        textcomp.add(path, {"w": "It is 3.5 now. We all go home now."}, corpus="windows", window=5)
        packed = gzip.compress(path.read_bytes(), mtime=0)
        Path(__file__).with_name("1-words.duckdb.gz").write_bytes(packed)
