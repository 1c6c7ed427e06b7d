"""Kaldi `text`: each line is an utterance id and then its words."""

import re
from collections.abc import Iterator

from textcomp import Document, Input
from textcomp.text import without_marks

# Such as utt001, spk1-a or 1272-135031-0000, but not a date, a time or a list number.
_ID = re.compile(
    r"(?!\d+s$)(?=.{4})(?=.*\d)(?=.*[A-Za-z_]|\d+-\d{3,}-\d)\w[\w.+-]*\w(?<!\d[snrt][tdh])"
)
# A padded counter or a usual prefix, which names such as COVID-19 and H1N1 lack.
_SERIAL = re.compile(
    r"(?<!\d)0\d|^(?:utt|spk|speaker|sent|seg|rec|id|audio|file|clip|sample|test|train|dev)",
    re.IGNORECASE,
)
_CODED = re.compile(r"\d{4}|_|^[a-z\d]+-[a-z\d]+-")  # weaker signs, which ISO-9001 has too
MANY_IDS = 10  # lines in a row that prose hardly starts with different codes


def read(source: Input) -> Iterator[Document]:
    speakers = dict(_entries(source.sidecar)) if source.sidecar else {}
    for name, words in _entries(source):
        metadata = {"speaker": speakers[name].strip()} if name in speakers else None
        yield Document(name, without_marks(words), layout="lines", metadata=metadata)


def _entries(source: Input) -> Iterator[tuple[str, str]]:
    for line in source.lines():
        if (fields := line.split(None, 1)) and fields[0] not in ("#", ";;"):
            yield fields[0], fields[1] if len(fields) > 1 else ""


def recognises(source: Input) -> bool:
    """Every line starts with an id. A file with another name than Kaldi's needs clearer signs."""
    if source.filename.endswith(".trans.txt") or source.sidecar:
        return True
    rows = [line.split(None, 1) for line in source.first_lines]
    ids, texts = [row[0] for row in rows], [row[1] for row in rows if len(row) > 1]
    if source.filename == "text" or source.extension in (".ref", ".hyp"):
        is_likely = bool(ids) and all(re.search(r"[\d_-]", each) for each in ids)
        return is_likely and (_most(_SERIAL, ids) or not _continues_a_sentence(texts))
    if not len(set(ids)) == len(ids) > 1 or not all(map(_ID.fullmatch, ids)):
        return False
    if 2 * sum(not re.match(r"\S*\d", text) for text in texts) < len(ids):
        return False
    is_coded = len(ids) >= MANY_IDS or _most(_CODED, ids)
    return _most(_SERIAL, ids) or (is_coded and not _continues_a_sentence(texts))


def _most(sign: re.Pattern[str], ids: list[str]) -> bool:
    return 2 * sum(map(bool, map(sign.search, ids))) > len(ids)


def _continues_a_sentence(texts: list[str]) -> bool:
    """As in "H1N1 is back.", where the rest of the line has no capital but has a full stop."""
    return 2 * sum(text[0].islower() and text[-1] in ".!?" for text in texts) > len(texts)
