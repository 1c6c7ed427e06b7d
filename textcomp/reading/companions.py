"""Tells the files that come with a corpus from its texts, by their names and places."""

import re
from collections import defaultdict
from collections.abc import Sequence

from textcomp.reading.inputs import without_compression

# Files that describe a corpus, and the lists, lexicons and models that go with transcripts.
_COMPANION = re.compile(
    r"(?i:readme)([._-].*)?|(LICEN[CS]E|COPYING|NOTICE|CITATION|CHANGELOG|AUTHORS|SOURCES)(\..*)?"
    r"|(BOOKS|CHAPTERS|SPEAKERS)\.(?i:txt)"
    r"|(utt|spk|reco)2\w+|segments|.*\.(scp|fileids|dict?|filler|phone|arpa|gram|jsgf)"
)
_KALDI_DATA = {"utt2spk", "spk2utt", "wav.scp", "feats.scp", "segments"}
_KALDI_LANGUAGE = {"L.fst", "oov.int", "nonsilence_phones.txt"}
_KALDI_SPLIT = re.compile(r"split\d+(utt|reco)?")


def companions(paths: Sequence[str]) -> list[bool]:
    """For each of the files found together, whether it is no text of the corpus."""
    places = [without_compression(path).rpartition("/")[::2] for path in paths]
    listings = defaultdict(set)
    for folder, name in places:
        listings[folder].add(name)
    kaldi = {folder for folder, names in listings.items() if _is_kaldi(names)}
    return [
        bool(_COMPANION.fullmatch(name)) or (bool(kaldi) and _serves_kaldi(folder, name, kaldi))
        for folder, name in places
    ]


def _is_kaldi(names: set[str]) -> bool:
    return bool(names & _KALDI_LANGUAGE or ("text" in names and names & _KALDI_DATA))


def _serves_kaldi(folder: str, name: str, kaldi: set[str]) -> bool:
    """In and below Kaldi's folders only `text` is a text, unless it is a copy split for jobs."""
    steps = folder.split("/")
    for depth in range(1, len(steps) + 1):
        if "/".join(steps[:depth]) in kaldi:
            return name != "text" or any(map(_KALDI_SPLIT.fullmatch, steps[depth:]))
    return False
