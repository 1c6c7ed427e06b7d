"""Faults that users of such tools report, each with its right answer and some relatives."""

import json
from pathlib import Path

import openpyxl
import pytest

import textcomp
from textcomp import TextcompError

CASES = Path(__file__).parent / "cases"
BOOK = "Title: X\n\n{}\n\nIt was night.\n\n{}\n\nThe licence.\n"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("declared-1250.html", ["Děti čtou řeč, žena píše dopis."]),
        ("declared-latin2.xml", ["Żółta łódź płynie, się śmieje."]),
        ("minified.html", ["Prices Old gate Side note first second red blue"]),
        ("tagged.xml", ["Roi Reine Les chiens dorment ."]),
        ("rolling.srt", ["turn the lamp on close the gate now"]),
        ("tiers.TextGrid", ["turn it"]),
        ("exponent.TextGrid", ["lamp"]),
        ("bracket.TextGrid", ["turn the lamp on see item [2] now"]),
        ("disfluent.mrg", ["I see to go . we we left"]),
        ("plus.conllup", ["Go home"]),
    ],
)
def test_words(reading, name, expected):
    assert list(reading.texts(CASES / name).values()) == expected
    assert not reading.notes.messages


def test_corpus_folders(reading):
    assert [(d.name, d.text) for d in reading.documents(CASES / "kaldi-folder")] == [
        ("a-001", "turn the lamp on"),
        ("b-001", "close the gate"),
    ]
    assert reading.texts(CASES / "librispeech") == {
        "19-198-0000": "THE GATE IS SHUT",
        "84-121123-0000": "OPEN THE WINDOW",
        "84-121123-0001": "THE LAMP IS ON",
    }
    assert reading.texts(CASES / "ljspeech") == {
        "LJ001-0001": 'Turn the "lamp" on at five.',
        "LJ001-0002": '"Close the gate',
    }


def test_a_whole_kaldi_data_folder(reading, write):
    files = {"lang/L.fst": "x", "lang/words.txt": "a 1", "lang/phones/silence.txt": "sil"}
    for part in ("train", "test"):
        files |= {f"{part}/{place}text": f"{part} a b\n" for place in ("", "split4utt/1/")}
        files |= {f"{part}/utt2spk": f"{part} s\n", f"{part}/stm": "x", f"{part}/log/a.txt": "x"}
    assert reading.texts(write(files)) == {"test": "a b", "train": "a b"}


@pytest.mark.parametrize(
    "content",
    [
        "wavs/a1.wav|7|Go on.\nwavs/a2.wav|7|Stop\n",
        "a1|Go on.|ann\na2|Stop|bob\n",
        '"a1"|"Go on."\n"a2" | Stop\n',
    ],
)
def test_other_lists_for_synthesis(reading, file, content):
    assert reading.texts(file("train.txt", content)) == {"a1": "Go on.", "a2": "Stop"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", '<meta http-equiv="Content-Type" content="text/html; charset=x-mac-cyrillic">'),
        ("a.xhtml", '<?xml version="1.0" encoding="x-mac-cyrillic"?><html>'),
        ("a.xml", "<?xml version='1.0' encoding='x-mac-cyrillic'?>"),
    ],
)
@pytest.mark.parametrize("saved", ["mac_cyrillic", "utf-8", "utf-16"])
def test_a_declaration_holds_unless_the_file_was_saved_as_unicode(
    reading, file, name, content, saved
):
    assert reading.texts(file(name, (content + "<p>Да, я</p>").encode(saved))) == {"a": "Да, я"}


@pytest.mark.parametrize(
    ("label", "codec", "text"), [("ISO-8859-1", "cp1252", "it’s"), ("Shift_JIS", "cp932", "①猫")]
)
def test_declared_names_mean_what_they_do_to_a_browser(reading, file, label, codec, text):
    content = f'<?xml version="1.0" encoding="{label}"?><p>{text}</p>'.encode(codec)
    assert reading.texts(file("a.xml", content)) == {"a": text}


def test_own_lemmas_and_tags(reading):
    *_, sentence = reading.documents(CASES / "tagged.xml")[0].sentences
    assert (sentence.lemmas[1], sentence.pos[1], sentence.upos[3]) == ("chien", "NOUN", "PUNCT")
    [sentence] = reading.documents(CASES / "plus.conllup")[0].sentences
    assert (sentence.pos, sentence.rules) == (["VERB", "ADV"], ["VERB -> * advmod"])


def test_tei_tags_reach_the_database(cli):
    query = "SELECT word, lemma, pos FROM tokens WHERE word = 'chiens'"
    rows = cli("sql", CASES / "tagged.xml", query, "--format", "json").json["rows"]
    assert rows == [{"word": "chiens", "lemma": "chien", "pos": "NOUN"}]


def test_tei_words_in_other_styles(reading, file):
    words = (
        '<w lemma="dog" msd="UPosTag=NOUN|N=Pl">Do<hi>g</hi>s</w><w pos="VBD">ra<lb break="no"/>n'
    )
    content = f"<TEI><text><p>{words}</w><pc>.</pc> <w pos='UH'>Oh</w></p></text></TEI>"
    first, second = reading.documents(file("a.xml", content))[0].sentences
    assert (first.words, first.lemmas) == (["Dogs", "ran", "."], ["dog", "ran", "."])
    assert (first.upos, second.pos) == (["NOUN", "VERB", "PUNCT"], ["UH"])


def test_elements_that_touch_hold_different_words(reading, file):
    tei = "<TEI><text><p><role>a</role><name>b</name>'s c<hi>d</hi></p></text></TEI>"
    assert reading.texts(file("a.xml", tei)) == {"a": "a b's cd"}
    page = "<my-card>a</my-card><summary>b</summary><button>c</button><button>d<i>e</i></button>"
    assert reading.texts(file("a.html", page)) == {"a": "a b c de"}


@pytest.mark.parametrize(
    "mark",
    [
        "*** {} OF THE PROJECT GUTENBERG EBOOK X ***",
        "***{} OF THIS PROJECT GUTENBERG EBOOK A VERY\nLONG TITLE***",
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.html"])
def test_a_gutenberg_book(reading, file, mark, name):
    content = BOOK.format(mark.format("START"), mark.format("END"))
    assert reading.texts(file(name, content)) == {"a": "It was night."}


def test_the_end_of_a_gutenberg_book_may_fall_between_pieces(reading, file):
    start = "*** START OF THE PROJECT GUTENBERG EBOOK X ***\n"
    body = "a" * ((4 << 20) - len(start) - 9) + "\n"
    content = start + body + start.replace("START", "END") + "licence\n" * 600_000
    assert "".join(reading.documents(file("a.txt", content))[0].text) == body


@pytest.mark.parametrize("name", ["a.txt", "text"])
@pytest.mark.parametrize(
    "content",
    [
        "COVID-19 spread fast.\nH1N1 came first.\n",
        "ISO-9001 is a standard.\nRTX4090 is not.\n",
        "GPT-3 is large.\nGPT-4 is larger.\n",
        "".join(f"A3{n}0 is an aircraft.\n" for n in range(12)),
    ],
)
def test_codes_that_start_prose_are_words(reading, file, name, content):
    assert list(reading.texts(file(name, content)).values()) == [" ".join(content.split())]


SAID = "turn the(2) lamp {NOISE} on <sil> [background noise] ++UM++"
GRID = '"ooTextFile" "TextGrid" 0 1 <exists> 1 "IntervalTier" "text" 0 1 1 0 1 "{}"'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("text", f"u1 {SAID}\n"),
        ("a.trn", f"{SAID} (u1)\n"),
        ("a.stm", f"r A s 0 1 <o> {SAID}\n"),
        ("a.ctm", "".join(f"r A 0 0 {word}\n" for word in SAID.split()[:7] if "[" not in word)),
        ("a.json", json.dumps({"audio_filepath": "a.wav", "text": SAID})),
        ("a.jsonl", json.dumps({"recording_id": "a", "text": SAID})),
        ("a.srt", f"1\n0:0:1,0 --> 0:0:2,0\n{SAID}\n"),
        ("a.TextGrid", GRID.format(SAID)),
        ("a.csv", f"u1|{SAID}\n"),
        ("a.cha", f"*A:\t{SAID.replace('<sil>', '')}\n"),
    ],
)
def test_marks_are_the_same_in_every_transcript(reading, file, name, content):
    assert list(reading.texts(file(name, content)).values()) == ["turn the lamp on"]


def cues(*texts):
    return "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{text}\n\n" for text in texts)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (cues("NOTE THE RED DOOR.", "STYLE\nREGION"), "NOTE THE RED DOOR. STYLE REGION"),
        (cues("\nNOTE unspoken", "\nan id").rstrip() + "\n00:02.000 --> 00:03.000\na", "a"),
        (cues("a b", "a b\nc d", "a b\nc d\ne", "c d\ne\nf"), "a b c d e f"),
        (cues("turn", "turn the", "turn the lamp"), "turn the lamp"),
        (cues("No.", "No.", "No."), "No. No. No."),
        (cues("Run", "Run home", "Why?", "Because.", "Oh."), "Run Run home Why? Because. Oh."),
    ],
)
def test_cues(reading, file, content, words):
    assert reading.texts(file("a.vtt", content)) == {"a": words}


def test_substation_and_ttml(reading, file):
    line = "{}: 0,0:00:01.00,0:00:02.00,Default,Ann,0,0,0,,{}\n".format
    content = "[Events]\n" + line("Dialogue", r"{\i1}Go,\Non") + line("Comment", "unspoken")
    assert reading.texts(file("a.ass", content), group_by="speaker") == {"Ann": "Go, on"}
    content = '<tt xmlns="http://www.w3.org/ns/ttml"><body><div><p begin="00:00:01.000" '
    content += 'end="00:00:02.000">Go<br/>on</p></div></body></tt>'
    assert reading.texts(file("a.ttml", content)) == {"a": "Go on"}


@pytest.mark.parametrize(
    ("tier", "words"),
    [
        ("I want milk [x 3] .", "I want milk milk milk ."),
        ("<go on> [x 2] now .", "go on go on now ."),
        ("<no [x 2] more> [/] doggie [: dog] [x 2] .", "no no more doggie doggie ."),
    ],
)
def test_chat_repetitions(reading, file, tier, words):
    assert reading.texts(file("a.cha", f"*CHI:\t{tier}\n")) == {"a": words}


@pytest.mark.parametrize(
    "tiers", [("words_A", "phones_A"), ("spk1Word", "spk1Phone"), ("A", "A/phonetic text")]
)
def test_tier_names(reading, file, tiers):
    content = '"ooTextFile" "TextGrid" 0 1 <exists> 3 "TextTier" "bell" 0 1 1 0.5 "x" ! 7 "y"\n'
    for name, label in zip(tiers, ['say ""it""', "s ey"], strict=True):
        content += f'"IntervalTier" "{name}" 0 1 1 0 1 "{label}"\n'
    assert reading.texts(file("a.TextGrid", content)) == {"a": 'say "it"'}


def test_declared_columns_in_any_order(reading, file):
    content = "# global.columns = UPOS FORM\nVERB\tGo\nADV\thome\n\nINTJ\tOh\n"
    sentences = reading.documents(file("a.conllu", content))[0].sentences
    assert [(s.words, s.pos) for s in sentences] == [
        (["Go", "home"], ["VERB", "ADV"]),
        (["Oh"], ["INTJ"]),
    ]
    with pytest.raises(TextcompError, match=":2: expected UPOS FORM"):
        reading.texts(file("a.conllu", content.replace("VERB\t", "")))


def test_lists_of_tokens_and_of_sentences(reading, file):
    [document] = reading.documents(CASES / "tokens.jsonl", text_column="tokens")
    assert [s.words for s in document.sentences] == [["turn", "the", "lamp", "on"]]
    [document] = reading.documents(file("a.jsonl", '{"text": [["a", "b"], ["c"]]}'))
    assert [s.words for s in document.sentences] == [["a", "b"], ["c"]]
    [document] = reading.documents(file("a.jsonl", '{"text": ["a b", "c"]}'))
    assert (document.text, document.layout) == ("a b\nc", "lines")


@pytest.mark.parametrize(
    ("ids", "names"),
    [((1, 2), ["1", "2"]), ((1, 1), ["A/1", "B/1"]), ((None, None), ["t/A/1", "t/B/1"])],
)
def test_texts_on_two_sheets(reading, tmp_path, ids, names):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    for title, rows in {
        "A": [["id", "text"], [ids[0], "one"]],
        "B": [["A title"], ["text", "id"], ["two", ids[1]]],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "t.xlsx")
    assert reading.texts(path) == dict(zip(names, ["one", "two"], strict=True))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.jsonl", '{"text":"a"}\n\n{"body":"b"}\n{"text":"c"}', ":3: record 2 has 'body' but no"),
        ("t.jsonl", '{"id":"1","body":"b"}\n{"id":"2","text":"c"}', ":1: record 1 has 'body'"),
        ("t.json", '{"all": [{"text":"a"}, {"txt":"b"}]}', "record 2 has 'txt'"),
        ("t.json", '[{"turns": [{"text":"a"}, {"body":"b c"}]}]', "record 1 has 'body'"),
        ("t.tsv", 'text\n"Hello she said\nsecond row\nends"\n', ":2: lines 2 to 4 can be one"),
    ],
)
def test_doubts_are_errors(reading, file, name, content, message):
    with pytest.raises(TextcompError, match=message):
        reading.texts(file(name, content))


def test_quotes_in_one_column_that_cannot_be_a_cell(reading, file):
    rows = ['"Hello she said', '"No," he said', "the end"]
    assert list(reading.texts(file("t.tsv", "\n".join(["text", *rows]))).values()) == rows


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("001,a\n002,b\n", "'id' has 001, 002, and none of the documents' names, such as 1, 100"),
        ("001,a\n100,b\n", "'id' has '001', but the document is called '1'"),
    ],
)
def test_metadata_that_misses(reading, file, table, message):
    with pytest.raises(TextcompError, match=message):
        reading.texts(
            file("t.csv", "id,text\n1,a\n100,b\n"), metadata=file("m.csv", "id,x\n" + table)
        )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", "id,label,text\n1,a,one\n1,b,two\n"),
        (
            "t.jsonl",
            '{"id":1,"label":"a","text":"x"}\n{"id":2,"text":"y"}\n{"id":1,"label":"b","text":"z"}',
        ),
    ],
)
def test_one_document_cannot_have_two_labels(cli, file, name, content):
    run = cli("sql", file(name, content), "FROM documents")
    assert run.status == 1
    assert f"{name}:3: the document '1' has two labels, 'a' and 'b'" in run.err


def stored_sentences(path):
    [table] = textcomp.sql(path, "SELECT text FROM sentences").tables.values()
    return [row["text"] for row in table.rows()]


def test_terminal_colours_are_no_words(file):
    log = file("log.txt", "\x1b[1;31mred\x1b[0m\x1b[K lamp")
    assert stored_sentences(log) == ["red lamp"]


@pytest.mark.parametrize(
    "text", ["Это видно на рис. 3 и в табл. 2 ниже.", "Das zeigt Abb. 3 in Bd. 2 sehr deutlich."]
)
def test_a_numbered_figure_ends_no_sentence(file, text):
    assert stored_sentences(file("a.txt", text)) == [text]
