"""Fuzz the parsers with atheris: `python tests/reading/fuzz.py CORPUS -max_total_time=60`.

The first byte of an input picks the format. Anything but a TextcompError is a fault.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["textcomp", "textcomp_plugins"]):
    import textcomp
    from textcomp.extend.registry import Registry
    from textcomp.reading import ReadOptions
    from textcomp.reading.batches import each_document
    from textcomp.reading.discovery import find_inputs
    from textcomp.reading.matrices import read_matrix
    from textcomp.records import Notes

    REGISTRY = Registry()

BINARY = ("docx", "epub", "odt", "parquet", "pdf", "xlsx")
FORMATS = [r.name for r in REGISTRY.all("reader") if r.name not in BINARY]
FORMATS += ["any", "matrix"]
FOLDER = tempfile.TemporaryDirectory()


def read(data):
    name = FORMATS[sum(data[:1]) % len(FORMATS)]
    (path := Path(FOLDER.name, "input")).write_bytes(data[1:])
    with contextlib.suppress(textcomp.TextcompError):
        if name == "matrix":
            read_matrix(path)
            return
        options = ReadOptions(reader=None if name == "any" else name)
        try:
            [source] = find_inputs(path, options, REGISTRY, Notes())
        except textcomp.TextcompError as error:
            assert not str(error).startswith("plugin"), error
            return
        for document in each_document(REGISTRY.get("reader", source.reader).read(source)):
            for sentence in document.sentences or []:
                layers = filter(None, [sentence.lemmas, sentence.pos, sentence.upos])
                assert all(len(layer) == len(sentence.words) for layer in layers)


if __name__ == "__main__":
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
