"""Turns bytes into text."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice

from textcomp.errors import TextcompError, UsageError, some
from textcomp.records import Notes

SAMPLE = 16_384  # bytes
UTF8, WESTERN = "utf-8", "cp1252"
SURE, FAINT = 0.2, 0.05  # chardet's confidence; it is seldom wrong above the first
FEW_WORDS = 32  # bytes; in so few, chardet takes Turkish or Polish for Windows-1252
# chardet takes Windows-1252 for these more often than a file is in one.
RARE_ENCODINGS = [f"iso8859-{part}" for part in (3, 4, 10, 13, 14, 15, 16)]
_guesses: ContextVar[dict[str, str] | None] = ContextVar("guesses", default=None)


class NotTextError(TextcompError):
    """The bytes are not text in any encoding."""


class Decoder:
    """The decoder of one file: as `given`, or else as UTF-8, as `declared`, or by a guess.

    ASCII reads the same in all of them, so the choice waits for the first other byte. An unsure
    guess is an error, unless only a `glance` at the text is wanted.
    """

    def __init__(
        self, file: str, given: str | None = None, declared: str | None = None, glance: bool = False
    ) -> None:
        self.encoding = given or UTF8
        self._file, self._declared, self._glance = file, declared, glance
        self._decoder = _incremental(given) if given else None
        self._is_guess = False

    def pieces(self, read: Callable[[], Iterator[bytes]]) -> Iterator[str]:
        """The text of each block that `read` gives, with no byte-order mark and `\\n` line ends."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        block = next(blocks := read(), b"")
        for number, following in enumerate(chain(blocks, [b""])):
            if self._decoder is None and (not block.isascii() or _is_wide_or_escaped(block)):
                self.encoding = self._choose(block + following[:SAMPLE], is_whole=not following)
                self._decoder = _incremental(self.encoding)
            try:
                decoder = self._decoder
                text = decoder.decode(block, not following) if decoder else block.decode()
            except UnicodeError as error:  # only now is it worth counting the lines
                earlier = islice(Decoder(self._file, self.encoding).pieces(read), number)
                line = 1 + sum(piece.count("\n") for piece in earlier)
                raise TextcompError(
                    f"the line is not in the encoding {self.encoding}. Mend it, or name the right "
                    "one with --encoding.",
                    file=self._file,
                    line=line + block.count(b"\n", 0, getattr(error, "start", 0)),
                ) from error
            text = newlines.decode(text, not following).replace("\ufeff", "")
            yield text if following else text.removesuffix("\x1a")  # the end mark of DOS
            block = following
        if self._is_guess and (guesses := _guesses.get()) is not None:
            guesses[self._file] = self.encoding

    def _choose(self, data: bytes, is_whole: bool) -> str:
        if not _is_wide_or_escaped(data):
            if _is_meant_as_utf8(data, is_whole):
                return UTF8
            if self._declared:
                return self._declared
        import chardet

        if not _is_wide_or_escaped(data):  # ASCII lines and repeats say nothing of the code page
            lines = (line for line in data.splitlines() if not line.isascii())
            data = b" ".join(dict.fromkeys(word for line in lines for word in line.split()))
        guesses = chardet.detect_all(
            data,
            ignore_threshold=True,
            encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
            exclude_encodings=RARE_ENCODINGS,
            prefer_superset=True,
            max_bytes=len(data),
        )
        if guesses[0]["encoding"] is None:
            raise NotTextError(
                "this is a binary file, not text. Leave it out, or give --encoding if it is text.",
                file=self._file,
            )
        ranked = [
            (codecs.lookup(each["encoding"]).name, each["confidence"])
            for each in guesses
            if each["encoding"]
        ]
        name = ranked[0][0]
        name = UTF8 if name == WESTERN and data.isascii() else name  # ASCII with a stray NUL
        self._is_guess = not name.startswith("utf")
        if self._is_guess and not self._glance and (rival := _rival(data, ranked)):
            raise TextcompError(_unclear(data, (WESTERN, name, rival)), file=self._file)
        return name


def _rival(data: bytes, ranked: list[tuple[str, float]]) -> str | None:
    """If chardet's first guess is unsure, the likeliest encoding that gives other letters."""

    def letters(encoding: str) -> str:
        return re.sub(r"\W", "", data[:SAMPLE].decode(encoding, "replace"))

    guess, confidence = ranked[0]
    own = letters(guess)
    rival, doubt = next((each for each in ranked if letters(each[0]) != own), (WESTERN, 0))
    is_western = data.decode(guess, "replace") == data.decode(WESTERN, "replace")
    if not is_western and len(data) - len(data.decode("ascii", "ignore")) == 1:
        return WESTERN  # one byte shows no script: a French à is a Russian а
    if confidence >= SURE:
        return None if confidence > doubt else rival
    if ranked == [(WESTERN, confidence)]:  # chardet's default, where nothing fits
        return rival
    is_multibyte = len(data.decode(guess, "replace")) < len(data)
    is_usual = is_western or (is_multibyte and WESTERN not in dict(ranked))
    if is_usual and (doubt < FAINT or len(data) > FEW_WORDS):
        return None
    return None if confidence >= 2 * doubt + FAINT else rival


def _unclear(data: bytes, encodings: tuple[str, ...]) -> str:
    words = b" ".join(word for word in data.split() if not word.isascii())
    readings: dict[str, str] = {}
    for encoding in encodings:
        readings.setdefault(words.decode(encoding, "replace"), encoding)
    shown = ", and ".join([f"'{text[:60]}' in {name}" for text, name in readings.items()][:2])
    return f"the encoding is unclear: the file has {shown}. Name the right one with --encoding."


@contextmanager
def noting_encodings(notes: Notes) -> Iterator[None]:
    """Afterwards, `notes` names the code pages that were guessed for the files read inside."""
    guesses: dict[str, str] = {}
    token = _guesses.set(guesses)
    try:
        yield
    finally:
        _guesses.reset(token)
    for encoding in dict.fromkeys(guesses.values()):
        files = some((file for file, guess in guesses.items() if guess == encoding), 4)
        notes.add(f"Guessed the encoding {encoding} for {files}. --encoding names another.")


def _is_wide_or_escaped(data: bytes) -> bool:
    """UTF-16 and ISO 2022 can be made of ASCII bytes."""
    return b"\0" in data or (b"\x1b" in data and b"\x1b$" in data)


def _is_meant_as_utf8(data: bytes, is_whole: bool) -> bool:
    """Valid UTF-8, or more of it than stray bytes. Other encodings hardly form it by chance."""
    text, size = codecs.utf_8_decode(data, "ignore", is_whole)
    stray = size - len(text.encode())
    return not stray or stray <= len(text) - len(text.encode("ascii", "ignore"))


def _incremental(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)
        return codecs.getincrementaldecoder(encoding)()
    except LookupError as error:
        raise UsageError(
            f"unknown encoding '{encoding}'. Use a name such as utf-8, cp1252 or shift_jis."
        ) from error
