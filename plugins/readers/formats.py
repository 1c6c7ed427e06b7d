"""The built-in file formats: which files each claims, and which is asked first."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import textcomp
from textcomp import Input, Reader

from . import (
    aozora,
    atr,
    chat,
    conllu,
    json_files,
    kaldi,
    ljspeech,
    manifests,
    mecab,
    nist,
    office,
    parquet,
    pdf,
    rev,
    rtf,
    seglst,
    subtitles,
    tabular,
    tei,
    text,
    textgrid,
    timed_text,
    trees,
    vertical,
    web,
    whisper,
)

Test = Callable[[Input], bool]

JSON, WORKBOOKS = ".json .jsonl .ndjson", ".xlsx .xlsm .xls .ods"
CUES, VERTICAL = ".srt .vtt .sbv .ass .ssa", ".vrt .vert .vertical .xml"
TREES = ".ptb .mrg .tree .trees .parse .penn"
# Files with these extensions may hold several formats, or no text, so their content must tell.
UNTELLING = f"{JSON} {WORKBOOKS} .csv .tsv .parquet .xml .lrc .seglst".split()

# Each has a test of the content, or the pattern of its start, if it can be told under any name.
# Where several could read a file, a later one is asked first.
FORMATS: list[tuple[str, Any, str, Test | str | None, str]] = [
    ("aozora", aozora.read, "", aozora.recognises, "Aozora Bunko texts"),
    ("shp", atr.read_shp, ".shp", None, "ATR tagged English"),
    ("dec", atr.read_dec, ".dec", None, "ATR tagged Japanese"),
    ("chat", chat.read, ".cha", "@UTF8|@Begin", "TalkBank CHAT transcripts"),
    ("conllu", conllu.read, ".conllu .conllup .cupt", conllu.recognises, "CoNLL-U treebanks"),
    ("json", json_files.read, JSON, json_files.recognises, "JSON and JSON Lines, flat or nested"),
    ("kaldi", kaldi.read, "", kaldi.recognises, "Kaldi text: an id and its words on each line"),
    ("lhotse", manifests.read_lhotse, JSON, manifests.is_lhotse, "Lhotse supervisions and cuts"),
    ("nemo", manifests.read_nemo, JSON, manifests.is_nemo, "NeMo manifests"),
    ("mecab", mecab.read, ".mecab", mecab.START, "MeCab output"),
    ("trn", nist.read_trn, ".trn .transcription .match", nist.is_trn, "NIST trn: words, then (id)"),
    ("stm", nist.read_stm, ".stm", None, "NIST stm: timed segments"),
    ("ctm", nist.read_ctm, ".ctm", None, "NIST ctm: timed words"),
    ("docx", office.read_word, ".docx", None, "Word documents"),
    ("odt", office.read_open_document, ".odt", None, "OpenDocument texts"),
    ("parquet", parquet.read, ".parquet", parquet.recognises, "Parquet tables"),
    ("pdf", pdf.read, ".pdf", None, "PDF files that hold text"),
    ("rev", rev.read, ".nlp", r"token\|speaker\|", "Rev's .nlp: a token a line"),
    ("rtf", rtf.read, ".rtf", r"\{\\rtf", "Rich text"),
    ("seglst", seglst.read, ".json .jsonl .seglst", seglst.recognises, "SegLST: timed segments"),
    ("subtitles", subtitles.read, CUES, subtitles.recognises, "SubRip, WebVTT and other subtitles"),
    ("csv", tabular.read, ".csv .tsv", tabular.is_delimited, "CSV, TSV and other delimited tables"),
    ("xlsx", tabular.read, WORKBOOKS, tabular.is_workbook, "Excel and OpenDocument workbooks"),
    ("ljspeech", ljspeech.read, ".csv", ljspeech.recognises, "LJ Speech: id|text|normalised text"),
    ("tei", tei.read, ".xml .tei", tei.START, "TEI and other XML"),
    ("text", text.read, ".txt .text .md", None, "Plain text"),
    ("textgrid", textgrid.read, ".textgrid", 'File type = "ooTextFile', "Praat TextGrids"),
    ("ttml", timed_text.read_ttml, ".ttml .dfxp .itt .xml", timed_text.TTML, "TTML subtitles"),
    ("sami", timed_text.read_sami, ".smi .sami", r"(?i)\s*<sami>", "SAMI subtitles"),
    ("trees", trees.read, TREES, trees.START, "Bracketed phrase-structure trees"),
    ("vertical", vertical.read, VERTICAL, vertical.recognises, "Files of CWB and Sketch Engine"),
    ("html", web.read_html, ".html .htm .xhtml", web.HTML, "HTML pages"),
    ("epub", web.read_epub, ".epub", None, "EPUB books"),
    ("whisper", whisper.read, ".json .tsv .csv .lrc", whisper.recognises, "Whisper's transcripts"),
]


def _recognises(extensions: str, content: Test | str, source: Input) -> bool:
    if source.extension in extensions.split() and source.extension not in UNTELLING:
        return True
    return content(source) if callable(content) else bool(re.match(content, source.head))


@textcomp.hookimpl
def register_readers(register: textcomp.Register) -> None:
    for name, read, extensions, content, summary in FORMATS:
        test = partial(_recognises, extensions, content) if content else None
        register(Reader(name, summary, read=read, extensions=extensions.split(), recognises=test))
