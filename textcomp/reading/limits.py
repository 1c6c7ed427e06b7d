"""The limits on what is read, each far above real use. docs/formats.md states them."""

from textcomp.errors import TextcompError

MB = 1 << 20

LINE_LENGTH = 64 * MB  # characters in a line or cell of any format but plain text
WHOLE_FILE = 256 * MB  # characters in a file that cannot be read in pieces
EXPANSION = 200  # times its packed size that compressed data may grow to ...
EXPANSION_FREE = 64 * MB  # ... once it is past this size
MAX_NESTING = 200  # levels of a tree, or of JSON or XML
SHEET_CELLS = 30_000_000  # rows times columns of a spreadsheet


def check_expansion(unpacked: int, packed: int, file: str) -> None:
    """Refuse data that grows out of all proportion."""
    if unpacked > max(EXPANSION_FREE, packed * EXPANSION):
        raise TextcompError(
            f"it expands to over {EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it first.",
            file=file,
        )
