"""Turns bytes into text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain

from textcomp.errors import TextcompError, UsageError, some
from textcomp.records import Notes

SAMPLE = 16_384  # bytes
UTF8, WESTERN = "utf-8", "cp1252"
SURE = 0.2  # chardet's confidence; it is seldom wrong above this
# chardet takes Windows-1252 for these more often than a file is in one.
RARE_ENCODINGS = [f"iso8859-{part}" for part in (3, 4, 10, 13, 14, 15, 16)]
_guesses: ContextVar[dict[str, str] | None] = ContextVar("guesses", default=None)


class NotTextError(TextcompError):
    """The bytes are not text in any encoding."""


class Decoder:
    """Decodes one file: as `given`, or else as UTF-8, as the file has `declared`, or by a guess.

    ASCII reads the same in all of them, so the choice waits for the first other byte. An unsure
    guess among code pages is an error, unless only a `glance` at the text is wanted.
    """

    def __init__(
        self, file: str, given: str | None = None, declared: str | None = None, glance: bool = False
    ) -> None:
        self.encoding = given or UTF8
        self._file, self._declared, self._glance = file, declared, glance
        self._decoder = _incremental(given) if given else None
        self._is_guess = False

    def pieces(self, blocks: Iterator[bytes]) -> Iterator[str]:
        """The text of each block, without a byte-order mark and with `\\n` for every line end."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        line = 1
        block = next(blocks, b"")
        for following in chain(blocks, [b""]):
            if self._decoder is None and (not block.isascii() or _is_wide_or_escaped(block)):
                self.encoding = self._choose(block + following[:SAMPLE], is_whole=not following)
                self._decoder = _incremental(self.encoding)
            try:
                decoder = self._decoder
                text = decoder.decode(block, not following) if decoder else block.decode()
            except UnicodeError as error:
                raise TextcompError(
                    f"the line is not in the encoding {self.encoding}. Mend it, or name the right "
                    "one with --encoding.",
                    file=self._file,
                    line=line + block.count(b"\n", 0, getattr(error, "start", 0)),
                ) from error
            text = newlines.decode(text, not following).replace("\ufeff", "")
            yield text if following else text.removesuffix("\x1a")  # the end mark of DOS
            line += text.count("\n")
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
        guess = chardet.detect(
            data,
            encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
            exclude_encodings=RARE_ENCODINGS,
            prefer_superset=True,
            max_bytes=len(data),
        )
        if guess["encoding"] is None:
            raise NotTextError(
                "this is a binary file, not text. Leave it out, or give --encoding if it is text.",
                file=self._file,
            )
        name = codecs.lookup(guess["encoding"]).name
        name = UTF8 if name == WESTERN and data.isascii() else name  # ASCII with a stray NUL
        self._is_guess = not name.startswith("utf")
        if self._is_guess and guess["confidence"] < SURE and not self._glance:
            self._refuse_if_ambiguous(data, name)
        return name

    def _refuse_if_ambiguous(self, data: bytes, guess: str) -> None:
        words = b" ".join(word for word in data.split() if not word.isascii())
        guessed, western = (words.decode(name, "replace") for name in (guess, WESTERN))
        if guessed != western and len(guessed) == len(words):  # of one byte for each letter
            raise TextcompError(
                f"the encoding is unclear: the file has '{western[:60]}' in {WESTERN}, and "
                f"'{guessed[:60]}' in {guess}. Name the right one with --encoding.",
                file=self._file,
            )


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
