"""Reads and writes lexicons: CMUdict, Kaldi, Montreal Forced Aligner, or a table."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from textcomp.errors import TextcompError
from textcomp.phonetics.phones import is_arpabet, is_silence, unstressed
from textcomp.phonetics.words import Form, Forms, Word, likeliest
from textcomp.reading.inputs import read_text
from textcomp.reading.tables import read_table

Lexicon = dict[str, Forms]
Entry = tuple[str, Form, float]
LexiconStyle = Literal["lexiconp", "kaldi", "cmudict"]

SHEETS = (".csv", ".xlsx", ".xls", ".ods")
_NUMBER = re.compile(r"[-+]?(\d*[.,]\d+|\d+[.,]?)(e[-+]?\d+)?", re.IGNORECASE)
_NOISE = re.compile(r"<.+>|\[.+\]|\{.+\}|\+\+.+\+\+|!sil", re.IGNORECASE)
_CLINGING = re.compile(r'(?<!\S)["(¿¡«“„]+(?=\w)|(?<=[\w%])(?<!\.[a-zA-Z])[,.;:!?")»”“。、]+(?!\S)')
_COMMENT = re.compile(r"^\s*(;;;|#+(\s|$)).*|\s#.*")


def folded(text: str) -> str:
    """How a word or phrase is looked up: case, width, apostrophes and spacing do not matter."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").casefold().split())


def without_punctuation(text: str) -> str:
    """Without the quotes, brackets and sentence marks that cling to words."""
    return " ".join(_CLINGING.sub("", text).split())


def spoken_key(text: str) -> str:
    """As `folded`, and without punctuation, so that `Go.` is `go`."""
    return folded(without_punctuation(text))


def read_lexicon(path: Path, encoding: str | None = None) -> Lexicon:
    """The forms of each word in a CMUdict, Kaldi or MFA lexicon, or in a table."""
    entries = _rows if path.suffix.lower() in SHEETS else _lines
    if lexicon := lexicon_of(entries(path, encoding)):
        return lexicon
    raise TextcompError("the lexicon is empty. Write `word PHONE PHONE` lines.", file=path)


def lexicon_of(entries: Iterable[Entry]) -> Lexicon:
    """Variants of a word join, noises and silences go, and ARPAbet in lower case is raised."""
    listed = [entry for entry in entries if not _NOISE.fullmatch(entry[0])]
    phones = {phone for _, form, _ in listed for phone in form}
    names = {phone: phone for phone in phones if not is_silence(phone)}
    if all(phone == phone.lower() and is_arpabet(phone) for phone in names):
        names = {phone: phone.upper() for phone in names}
    variants = defaultdict(list)
    for word, form, weight in listed:
        if sounds := tuple(names[phone] for phone in form if phone in names):
            variants[folded(re.sub(r"(?<=.)\(\d+\)$", "", word))].append((sounds, weight))
    return {word: forms for word in variants if (forms := likeliest(variants[word]))}


def lexicon_text(words: Iterable[Word], style: LexiconStyle = "lexiconp") -> str:
    """A lexicon file: Kaldi's `lexiconp.txt` or `lexicon.txt`, or CMUdict as pocketsphinx has it.

    In `lexiconp`, each word's likeliest form has probability 1.
    """
    lines = []
    for word in words:
        if style == "cmudict":
            plain = dict.fromkeys(" ".join(map(unstressed, form)) for form in word.forms)
            for number, phones in enumerate(plain, 1):
                lines.append(word.text + f"({number})" * (number > 1) + f" {phones}\n")
            continue
        for form, share in word.forms.items():
            weight = f"\t{share / max(word.forms.values()):.6f}\t" if style == "lexiconp" else " "
            lines.append(f"{word.text}{weight}{' '.join(form)}\n")
    return "".join(lines)


def _lines(path: Path, encoding: str | None) -> Iterator[Entry]:
    for line, text in enumerate(read_text(path, encoding).split("\n"), 1):
        head, *rest = _COMMENT.sub("", text).strip().split("\t")
        if not head:
            continue
        # A phrase ends at a tab, if a tab is what stands between it and its phones.
        is_phrase = bool(rest) and not _is_probability(head.split()[-1])
        is_phrase = is_phrase and all(map(_NUMBER.fullmatch, rest[:-1]))
        word, *fields = [head] if is_phrase else head.split()
        fields += " ".join(rest).split()
        figures = len(rest) - 1 if is_phrase and rest[1:] else _leading_figures(fields)
        weight = float(fields[0].replace(",", ".")) if figures else 1.0
        yield _checked(word, fields[figures:], weight, path, line)


def _leading_figures(fields: list[str]) -> int:
    """How many fields are probabilities. In SAMPA, the digits 2 to 9 are phones."""
    has_arpabet = any(len(field) > 1 and field.isupper() and is_arpabet(field) for field in fields)
    for at, field in enumerate(fields):
        is_phone = re.fullmatch("[2-9]" if at == 0 else r"\d", field) and not has_arpabet
        if is_phone or not _NUMBER.fullmatch(field):
            return at
    return len(fields)


def _is_probability(field: str) -> bool:
    return bool(_NUMBER.fullmatch(field)) and not field.isdecimal()


def _rows(path: Path, encoding: str | None) -> Iterator[Entry]:
    sheet = read_table(path, ["word", "phones"], encoding=encoding)
    words, phones = sheet.column("word"), sheet.column("phones", "pronunciation")
    weights = sheet.find("probability", "weight")
    for line, cells in sheet.rows:
        weight = 1.0 if weights is None else sheet.number(cells[weights], line, missing=1)
        yield _checked(cells[words], cells[phones].split(), weight, path, line)


def _checked(word: str, phones: list[str], weight: float, path: Path, line: int) -> Entry:
    if not phones or not word or not 0 <= weight < 1e300:
        cause = "has no phones" if not phones else "needs a word and a probability of 0 or more"
        raise TextcompError(
            f"the entry '{word[:60]}' {cause}. Write a word, a probability if you like, then its "
            "phones with spaces between.",
            file=path,
            line=line,
        )
    return word, tuple(phones), weight
