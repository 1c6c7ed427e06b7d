"""Whatever happens to a file, reading gives documents or a message, never a crash."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textcomp import TextcompError
from textcomp.reading.batches import each_document
from textcomp.reading.inputs import file_input

SEEDS = {
    "aozora": "題\n\n下人《げにん》※［＃「丑」、2-12-93］\n底本：「集」",
    "chat": "@Begin\n*CHI:\t<a b> [/] c .\n\td\n",
    "conllu": "# newdoc\n1\ta\ta\tDET\t_\t_\t2\tdet\t_\t_\n2\tb\tb\tNOUN\t_\t_\t0\troot\t_\t_\n",
    "csv": 'id,text\n1,"a, b"\n2,c\n',
    "ctm": "r A * * <ALT_BEGIN>\nr A 0 1 a\nr A * * <ALT_END>\n",
    "json": '{"a": [["x", "y z"]], "b": {"text": "c"}}',
    "html": "<meta charset=latin2><p>a<b>b</b><![x]><script>c</script>",
    "ljspeech": 'a1|"b"|c\na2|d|e\n',
    "textgrid": '"ooTextFile" "TextGrid" 0 1 <exists> 1 "IntervalTier" "a" 0 1 1 0 1 "b"',
    "mecab": "見\t動詞,自立,*,*,一段,連用形,見る\nEOS\n",
    "shp": "K_1_1_1_1_a_a_10_\n",
    "subtitles": "WEBVTT\n\n00:01.000 --> 00:02.000\n<v A>a<c> b</c>\n",
    "tei": "<TEI><teiHeader/><text><u who='a'><w lemma='b'>b<lb/></w></u></text></TEI>",
    "trees": "( (S (NP (NN a)) (VP (-NONE- *))))",
    "trn": "a { b / @ } (s-1)\n",
}
PLACES = st.integers(0, 80)


@pytest.mark.parametrize("reader", SEEDS)
@given(start=PLACES, end=PLACES, noise=st.text('\n\t ,_"(){}[]<>/#1a', max_size=3))
def test_a_cut_or_repeated_stretch(builtin_registry, tmp_path_factory, reader, start, end, noise):
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes((SEEDS[reader][:start] + noise + SEEDS[reader][end:]).encode())
    with contextlib.suppress(TextcompError):
        read = builtin_registry.get("reader", reader).read
        for document in each_document(read(file_input(path))):
            assert document.name
            assert all(len(s.pos or s.words) == len(s.words) for s in document.sentences or [])
