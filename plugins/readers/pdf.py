"""PDF files that hold text: a file is one document."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any

from textcomp import Document, Input

# TeX's older fonts have no accented letters, so it draws an accent over a plain one.
_COMBINING = (0, 1, 2, 2, 3, 3, 4, 6, 7, 8, 0x0A, 0x0B, 0x0C, 0x27, 0x28)  # from U+0300
ACCENTS = {sign: chr(0x300 + n) for sign, n in zip("`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛", _COMBINING, strict=True)}
DOTTED = {"ı": "i", "ȷ": "j"}
WORD_GAP = 0.3  # of a letter's height
REACH = 100  # characters between an accent and its letter, since PDFium may move it down the line
_BREAKING_HYPHEN = re.compile("[\x02\ufffe]\\s*")  # PDFium's marks for one at the end of a line
_HYPHENATED = re.compile(r"\b(\w+)-\n(\w+)")
_pdfium_lock = threading.Lock()  # PDFium is not thread-safe


def read(source: Input) -> Iterator[Document]:
    import pypdfium2

    with source.on_disk() as path, _pdfium_lock, source.parsing("PDF file"):
        try:
            book = pypdfium2.PdfDocument(path)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise source.error("the PDF file has a password. Save it without one.") from error
            raise
        with book:
            text = "\n".join(map(_page_text, book))
    if not text.strip():
        raise source.error(
            "the PDF file has no text. If it is a scan, run OCR on it or leave it out."
        )
    text = _BREAKING_HYPHEN.sub("-\n", text.replace("\r\n", "\n"))
    yield Document(source.name, _unhyphenated(text), layout="prose")


def _page_text(page: Any) -> str:
    characters = page.get_textpage()
    text = characters.get_text_range()
    if any(accent in text for accent in ACCENTS):
        text = _with_accents(characters)
    page.close()
    return text


def _with_accents(characters: Any) -> str:
    """A page's text, with each accent that is drawn over or under a letter joined to it."""
    from pypdfium2.raw import FPDFText_GetUnicode, FPDFText_IsGenerated

    count, box = characters.count_chars(), cache(characters.get_charbox)
    text = [chr(FPDFText_GetUnicode(characters, place)) for place in range(count)]

    def bears(letter: int, accent: int) -> bool:
        (left, bottom, right, top), (x0, y0, x1, y1) = box(letter), box(accent)
        near = (top - bottom) / 2
        return left < (x0 + x1) / 2 < right and y0 < top + near and y1 > bottom - near

    for place in [place for place, character in enumerate(text) if character in ACCENTS]:
        around = (place + step * side for step in range(1, REACH) for side in (1, -1))
        letters = (n for n in around if 0 <= n < count and text[n] not in ACCENTS)
        base = next((n for n in letters if text[n][:1].isalpha() and bears(n, place)), None)
        if base is not None:
            letter = DOTTED.get(text[base], text[base]) + ACCENTS[text[place]]
            text[base], text[place] = unicodedata.normalize("NFC", letter), ""
            # A raised accent makes PDFium put spaces around it, even inside a word.
            first = base
            while first and (not text[first - 1] or FPDFText_IsGenerated(characters, first - 1)):
                first -= 1
            left, bottom, _, top = box(base)
            if first and abs(left - box(first - 1)[2]) < WORD_GAP * (top - bottom):
                text[first:base] = [""] * (base - first)
    return "".join(text).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _unhyphenated(text: str) -> str:
    """Join the words that a line breaks. The rest of the text shows which have their own hyphen."""
    unbroken = _HYPHENATED.sub(" ", text).lower()
    known = {*re.findall(r"\w+", unbroken), *re.findall(r"\b\w+-\w+", unbroken)}

    def joined(parts: re.Match[str]) -> str:
        start, end = parts[1].lower(), parts[2].lower()
        is_compound = f"{start}-{end}" in known or {start, end} <= known or parts[2].istitle()
        return parts[1] + "-" * (is_compound and start + end not in known) + parts[2]

    return _HYPHENATED.sub(joined, text)
