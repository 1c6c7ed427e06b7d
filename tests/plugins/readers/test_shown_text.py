"""Files give what their reader sees: no more, no less, and with the words kept apart."""

from pathlib import Path

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from odf import style, text
from odf.opendocument import OpenDocumentText

import textcomp

FILES = Path(__file__).parent / "cases" / "files"


def rows(source, query, **options):
    return [tuple(row.values()) for row in textcomp.sql(source, query, **options)["rows"]]


def words(source, **options):
    query = "SELECT word FROM tokens ORDER BY document, sentence, position"
    return " ".join(word for (word,) in rows(source, query, **options))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("hebrew-number.pdf", "הילד קנה 12 ספרים בחנות"),
        ("overprinted-bold.pdf", "Garden Report The beans grew well."),
        ("tex-accents.pdf", "Die Bären hören schöne Lieder."),
        ("tracked.rtf", "The boat was green and small."),
        ("table.rtf", "apples pears Done now. kept."),
        ("link.rtf", "Read the guide first."),
        ("emoji.rtf", "Good 😀 day."),
        ("pagebreak.docx", "the end chapter two left right"),
        ("hidden.docx", "Shown words."),
        ("placeholder.docx", "Name:"),
        ("hidden.html", "Shown. Math x here. one 1 custom"),
        ("duration.ttml", "the first line is very short. second cue."),
        ("vertical.vrt", "The dogs barked . We left ."),
    ],
)
def test_cases(reading, name, shown):
    assert list(reading.texts(FILES / name).values()) == [shown]


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (r"a \v b \v0 c {\deleted d \plain e} \deleted f\deleted0  g", "a c e g"),
        (r"{\fonttbl{\f1\fcharset128 M;}{\f2\fcharset204 A;}}\f1 \'94\'4c {\f2 \'e4\'e0}", "猫 да"),
        (r"\deff1{\fonttbl\f1\fcharset161 G;}\'e1 \uc2\u29483\'94\'4c{\uc0\u233}s", "α 猫és"),
        (r"a{\*\unknown b}{\header c}{\pict\bin3 }{}}{\listtext 1.\tab}\-d\~e\{", "ad e{"),
        ("wrap\nped\\\nline\\line two", "wrapped line two"),
        (r"{\upr{ansi}{\*\ud{\u1076?}}} {\shp{\*\shpinst{\sp{\sn a}}{\shptxt box}}}", "д box"),
        ("café 😀} trailing", "café 😀"),
    ],
)
def test_rich_text(reading, file, content, shown):
    assert reading.texts(file("a.rtf", r"{\rtf1\ansi " + content + "}")) == {"a": shown}


def test_raw_bytes_in_rich_text_are_in_its_code_page(reading, file):
    content = r"{\rtf1\ansi\ansicpg1251 да}".encode("cp1251")
    assert reading.texts(file("a.rtf", content)) == {"a": "да"}


def test_hidden_styles(reading, tmp_path):
    word = docx.Document()
    word.styles.add_style("Hint", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    word.styles.add_style("Tip", WD_STYLE_TYPE.PARAGRAPH).base_style = word.styles["Hint"]
    word.styles.add_style("Key", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    word.add_paragraph("secret", "Tip").add_run("shown").font.hidden = False
    word.add_paragraph("too").add_run("secret", "Key")
    word.save(tmp_path / "a.docx")
    odt, hint = OpenDocumentText(), style.Style(name="Hint", family="text")
    hint.addElement(style.TextProperties(display="none"))
    odt.automaticstyles.addElement(hint)
    odt.text.addElement(paragraph := text.P(text="shown too"))
    paragraph.addElement(text.Span(text="secret", stylename=hint))
    paragraph.addElement(text.Placeholder(placeholdertype="text", text="prompt"))
    odt.save(str(tmp_path / "b.odt"))
    assert reading.texts(tmp_path) == {"a": "shown too", "b": "shown too"}


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("<ul><li hidden>a<li>b</ul><p hidden>c<p>d<div hidden><div>e</div>f</div>g", "b d g"),
        ('<p style="top:0; DISPLAY : None !important">a<p style="visibility:hidden">b<p>c', "c"),
        ("<style>.t, #u{display:none} .t.on{display:block}</style><i class=t>a</i><i id=u>b</i>"
         '<i class="t on">c</i>d', "c d"),
        ("<style>@media print{p{display:none}} p:odd(1), p::after{display:none}</style><p>a", "a"),
        ("<details><summary>a</summary>b</details><dialog open>c</dialog><video>d</video>", "a c"),
        ("1<sup>st</sup> H<sub>2</sub>O<br/>x<x-a>y</x-a><x-a>z</x-a>", "1st H2O x y z"),
        ("<style>.x{display:none} p,b{display:block}</style><p class=x>a<p hidden>b<p>c", "c"),
        ("<div>" * 3000 + "deep", "deep"),
    ],
    ids=range(8),
)  # fmt: skip
def test_html(reading, file, page, shown):
    assert reading.texts(file("a.html", page)) == {"a": shown}


@pytest.mark.parametrize("name", ["a.ttml", "a.dfxp", "a.xml"])
@pytest.mark.parametrize("times", [("90t", "100t"), ("9f", "10f"), ("00:00:01:09", "00:00:01:10")])
def test_ttml_times(reading, file, name, times):
    content = f"""<tt xmlns="http://www.w3.org/ns/ttml"><head><metadata>no</metadata></head><body>
        <div><p begin="{times[1]}">c &lt;d</p>
        <p begin="{times[0]}"><span>a<br/><span>b</span></span>
        </p></div></body></tt>"""
    assert reading.texts(file(name, content)) == {"a": "a b c <d"}


def test_each_language_of_subtitles_is_a_document(reading, file):
    assert reading.texts(FILES / "bilingual.smi") == {
        "bilingual/encc": "good morning fish & chips please",
        "bilingual/frcc": "bonjour",
    }
    tracks = '<div xml:lang="en"><p>yes</p></div><div xml:lang="fr"><p>oui</p></div>'
    content = f'<tt xmlns="http://www.w3.org/ns/ttml"><body>{tracks}</body></tt>'
    assert reading.texts(file("a.ttml", content)) == {"a/en": "yes", "a/fr": "oui"}
    content = "<SAMI><SYNC Start=1><P Class=A ID=Source>Ann:<P Class=A>hello<SYNC Start=2>&nbsp;"
    assert reading.texts(file("b.smi", content), group_by="speaker") == {"Ann": "hello"}


def test_a_vertical_file_keeps_its_tags_and_metadata():
    source = FILES / "vertical.vrt"
    assert words(source) == "the dogs barked we left"
    found = rows(source, "SELECT document, lemma, pos, tag FROM tokens WHERE word = 'left'")
    assert found == [("t1", "leave", "VERB", "VVD")]
    assert rows(source, "SELECT metadata->>'year' FROM documents") == [("1990",)]


@pytest.mark.parametrize(
    "content",
    [
        "<doc>\n<p>\nDogs\tdog\tNNS\nbarked\tbark\tVVD\n<g/>\n.\t.\tSENT\nNo\tno\tUH\n</p>\n</doc>",
        "<doc a='1'>\n<s>\nDogs\tNNS\tdog-n\nbarked\tVVD\tbark-v\n<g/>\n.\tSENT\t.-x\n</s>\n",
        "<!-- #vrt positional-attributes: word ref lemma pos -->\n<text>\n<sentence>\n"
        "Dogs\t1\tdog\tNOUN\nbarked\t2\tbark\tVERB\n<g/>\n.\t3\t.\tPUNCT\n</sentence>\n</text>\n",
    ],
)
def test_the_columns_of_vertical_files(reading, file, content):
    sentence = reading.documents(file("a.txt", content))[0].sentences[0]
    assert (sentence.text, sentence.lemmas[:2]) == ("Dogs barked.", ["dog", "bark"])
    assert sentence.pos == ["NOUN", "VERB", "PUNCT"]


def test_unknown_tags_are_not_taken_for_universal_ones(reading, file):
    content = "<s>\nDer\tART\tdie\nHund\tNN\tHund\nbellt\tVVFIN\tbellen\n&amp;\tKON\t&amp;\n</s>"
    [sentence] = reading.documents(file("a.vrt", content))[0].sentences
    assert (sentence.words[3], sentence.xpos[2], sentence.pos) == ("&", "VVFIN", None)


def test_armenian_marks_stand_inside_a_word():
    found = words(FILES / "armenian.txt").split()
    assert len(found) == 11 and "ինչպես" in found
    for query in ("ինչպե՞ս ես", "անձրև"):
        assert len(rows(FILES / "armenian.txt", f"FROM concordance('{query}')")) == 1


PLAY = """<TEI><teiHeader><titleStmt><title>A</title><title>B</title><author><forename>C</forename
><surname>D</surname><idno>Q1</idno></author></titleStmt><sourceDesc><biblFull><titleStmt><title>A
</title></titleStmt></biblFull></sourceDesc><person xml:id="a" sex="F"/><person xml:id="b">
<sex value="M"/></person></teiHeader><text><stage who="#a">Enter</stage>
<sp who="#a"><p>one <stage>aside</stage> two</p></sp><sp who="#b #a"><p>three</p></sp>
<sp who="#a #b"><p>four</p></sp><sp who="#b"><p>five</p></sp>
<sp><speaker>Cy.</speaker><p>six</p></sp></text></TEI>"""


def test_stage_directions_are_nobodys_speech(reading, file):
    path = file("a.xml", PLAY)
    said = {"a": "one two", "a b": "three four", "b": "five", "Cy": "six"}
    assert reading.texts(path, group_by="speaker") == said
    by_sex = {"F": "one two", "M": "five", "(no sex)": "three four six"}
    assert reading.texts(path, group_by="sex") == by_sex
    [whole] = reading.documents(path)
    assert "Enter" in whole.text
    assert (whole.metadata["title"], whole.metadata["author"]) == ("A; B", "C D")


def test_the_tempest(data):
    play = data / "drama" / "the-tempest.xml"
    sizes = dict(rows(play, "SELECT name, tokens FROM documents", group_by="speaker"))
    assert len(sizes) == 21 and sizes["Ariel_Tmp"] == pytest.approx(1294, abs=10)
    assert "exits" not in words(play, group_by="speaker").split()
    described = rows(play, "SELECT metadata->>'title', metadata->>'author' FROM documents")
    assert described == [("The Tempest", "William Shakespeare")]


_EVENTS = "[Script Info]\nScriptType: v4.00+\n[V4+ Styles]\n[Events]\n" + "".join(
    f"Dialogue: {layer},0:00:0{start}.00,0:00:09.00,D,,0,0,0,,{{\\blur{layer}}}{text}\n"
    for layer, start, text in [(0, 1, "one two"), (1, 1, "one two"), (0, 2, "three")]
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.sbv", "0:00:01.000,0:00:02.000\none two\n\n0:00:03.000,0:00:04.000\nthree\n"),
        ("a.sub", "{1}{1}23.976\n{10}{50}one|{y:i}two\n{60}{}three\n"),
        ("a.ass", _EVENTS),
        ("a.xml", "<TEI><p>one <index><term>x</term></index>two th¬<lb/>ree</p></TEI>"),
        ("a.html", '<p>one<a epub:type="noteref" href="#n">two</a> th<a href="#">ree</a>'),
    ],
)
def test_times_layers_and_editors_marks_are_no_words(file, name, content):
    rows = textcomp.sql(file(name, content), "FROM tokens ORDER BY sentence, position").first
    assert list(rows["word"]) == ["one", "two", "three"]
