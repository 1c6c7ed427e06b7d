import gzip
import json
import re
import subprocess
import sys

import pytest

import textcomp
from textcomp.text.language import FileLanguages, judge_language

POLISH = "Wczoraj wieczorem poszliśmy do kina i zjedliśmy kolację."


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("play jazz", "en"),
        ("a flight from los angeles to las vegas", "en"),
        ("flights los angeles las vegas", "en"),
        ("Book me a flight from La Paz to Des Moines via Le Havre", "en"),
        ("SHOW ME FARES FROM SAO PAULO TO RIO DE JANEIRO", "en"),
        ("The word ねこ means cat, and that is all there is to say about it", "en"),
        ("We had a café crème with José", "en"),
        ("aa bb cc " * 200, "en"),
        ("apple banana cherry", "en"),
        ("w1 w2 3", "en"),
        ("Das ist nicht mein Haus", "de"),
        ("Schalte bitte das Licht im Wohnzimmer an.", "de"),
        ("Er hörte gestern The Who im Radio", "de"),
        (POLISH, "pl"),
        ("Jeg har en hund, og vi går en tur hver morgen.", "da"),
        ("Saya mau makan nasi goreng karena sudah lapar sekali.", "id"),
        ("Allume la lampe du salon", "fr"),
        ("set reminder for 2 pm", "en"),
        ("Seven eight.", "en"),
        ("Undo\nRedo\nPaste", "en"),
        ("play despacito", "en"),
        ("Angela Merkel", "en"),
        ("Guten Morgen", "de"),
        ("Der Hund bellt.", "de"),
        ("Il pleut.", "fr"),
        ("Terima kasih", "id"),
        ("Zet het licht aan", "nl"),
        ("Это мой дом", "ru"),
        ("iPhoneが好き", "ja"),
        ("猫です", "ja"),
        ("我爱北京", "zh"),
        ("我的朋友叫さくら，她住在北京。", "zh"),
        ("他喜欢ドラえもん。", "zh"),
        ("這是ピカチュウ。", "zh"),
    ],
)
def test_language(text, language):
    assert judge_language(text) == language


def test_short_rows_are_judged_with_their_file():
    rows = ["Licht an", "Stop", "Mach bitte die Tür zu", "OK", "Wie wird das Wetter morgen?"]
    assert FileLanguages().of(rows) == ["de"] * 5
    assert FileLanguages().of(["東京大学", "これは私の本ですが、まだ読んでいません"]) == [
        "ja",
        "ja",
    ]


def test_a_row_that_is_long_or_in_another_script_has_its_own_language():
    rows = ["turn on the light"] * 5000
    rows[1], rows[2], rows[3] = POLISH * 5, "これは私の本ですが、読んでいません", "la paz café"
    assert FileLanguages().of(rows)[:4] == ["en", "pl", "ja", "en"]


def test_a_table_of_several_languages(data):
    rows = []
    for name in "pud/en", "pud/ja", "languages/fr", "languages/pl", "languages/ru", "languages/tr":
        conllu = gzip.decompress((data / f"{name}_pud-ud-test.conllu.gz").read_bytes()).decode()
        rows += [(text, name[-2:]) for text in re.findall("(?m)^# text = (.*)", conllu)[:300]]
    judged = FileLanguages().of([text for text, _ in rows])
    assert sum(found == true for found, (_, true) in zip(judged, rows, strict=True)) > 0.99 * 1800


def test_a_small_english_job_loads_no_model(examples, tmp_path):
    rows = ["play jazz", "set a timer for ten minutes", "weather tomorrow", "what is 2 plus 2"]
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps({"text": row}) + "\n" for row in rows))
    program = (
        "import sys, textcomp; textcomp.distances(sys.argv[1:], metric='lemma'); "
        "print({'py3langid', 'sentencex', 'simplemma', 'spacy'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", program, examples / "texts", tmp_path / "rows.jsonl"]
    assert subprocess.check_output(command, text=True).strip() == "set()"


def test_other_languages_never_get_english_tags():
    with pytest.raises(textcomp.TextcompError, match="spacy download pl_core_news_sm"):
        textcomp.distances({"a": POLISH, "b": POLISH}, metric="pos")
