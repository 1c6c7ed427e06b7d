"""hassil and rapidfuzz. Each function prepares a job and returns the step that does it."""

import csv
from pathlib import Path


def _texts(heard):
    return [row["text"] for row in csv.DictReader(Path(heard).read_text().splitlines())]


def exact(grammar, heard):
    from hassil import Intents, recognize

    intents, texts = Intents.from_files([grammar]), _texts(heard)
    recognize(texts[0], intents)  # it parses the templates on first use

    def step():
        for text in texts:
            recognize(text, intents)

    return step


def nearest(phrases, heard):
    from rapidfuzz import distance, process

    listed, texts = Path(phrases).read_text().splitlines(), _texts(heard)

    def step():
        for text in texts:
            process.extractOne(text.lower(), listed, scorer=distance.Levenshtein.distance)

    return step
