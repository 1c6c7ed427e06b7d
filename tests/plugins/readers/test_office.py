import io
import zipfile

import docx
import pypdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from odf import table, text
from odf.opendocument import OpenDocumentSpreadsheet, OpenDocumentText
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from textcomp import TextcompError


def test_word_with_a_table_and_tracked_changes(reading, tmp_path):
    document = docx.Document()
    document.add_heading("A title")
    paragraph = document.add_paragraph("It w")
    paragraph.add_run("as\t").bold = True
    for change in ("ins", "t", "night."), ("del", "delText", "day."), ("moveFrom", "t", "gone"):
        markup = "<w:{1} {0}><w:r><w:{2}>{3}</w:{2}></w:r></w:{1}>".format(nsdecls("w"), *change)
        paragraph._p.append(parse_xml(markup))
    first, second = document.add_table(1, 2).rows[0].cells
    first.merge(second).text = "One cell"
    document.save(path := tmp_path / "a.docx")
    assert reading.documents(path)[0].text == "A title\n\nIt was night.\n\nOne cell"


def test_open_document_text_without_its_notes(reading, tmp_path):
    document = OpenDocumentText()
    document.text.addElement(text.H(outlinelevel=1, text="A title"))
    document.text.addElement(paragraph := text.P(text="It w"))
    note = text.Note(noteclass="footnote")
    note.addElement(text.NoteCitation(text="1"))
    for element in (text.Span(text="as"), note, text.S(), text.Span(text="night.")):
        paragraph.addElement(element)
    document.save(path := str(tmp_path / "a.odt"))
    assert reading.documents(path)[0].text == "A title\n\nIt was night."


def test_open_document_spreadsheet(reading, tmp_path):
    document = OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(sheet := table.Table(name="A"))
    for value in ("text", "one"):
        sheet.addElement(row := table.TableRow())
        row.addElement(cell := table.TableCell(valuetype="string"))
        cell.addElement(text.P(text=value))
    document.save(path := str(tmp_path / "a.ods"))
    assert reading.texts(path) == {"a/1": "one"}


@pytest.mark.parametrize("name", ["a.rtf", "a.txt"])
def test_rich_text(reading, file, name):
    content = r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 Arial;}}\f0 \'e4\'e0 {\b caf\u233?}\par two}"
    assert reading.documents(file(name, content))[0].text == "да café\n\ntwo"


def test_epub_follows_its_spine(reading, tmp_path):
    items = {
        "n": 'href="n.xhtml" properties="nav"',
        "a": 'href="a%20b.xhtml"',
        "b": 'href="b.xhtml"',
    }
    files = {
        "META-INF/container.xml": '<c xmlns="x"><rootfile full-path="O/p.opf"/></c>',
        "O/p.opf": '<package xmlns="x"><metadata><title>T</title></metadata><manifest>'
        + "".join(f'<item id="{name}" {rest}/>' for name, rest in items.items())
        + '</manifest><spine><itemref idref="n"/><itemref idref="b"/><itemref idref="a"/>'
        + "</spine></package>",
        "O/n.xhtml": "Contents",
        "O/a b.xhtml": "<html><head><title/></head><p>Später</p></html>",
        "O/b.xhtml": "<p>First</p>",
    }
    with zipfile.ZipFile(path := tmp_path / "a.epub", "w") as book:
        for name, content in files.items():
            book.writestr(name, content)
    [document] = reading.documents(path)
    assert (document.text, document.metadata) == ("First\n\nSpäter", {"title": "T"})


def pdf(*lines, password=None, drawn=""):
    writer = pypdf.PdfWriter()
    page = writer.add_blank_page(500, 500)

    def names(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    font = names(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    page[NameObject("/Resources")] = names(Font=names(F=font))
    content = ContentStream(None, writer)
    shown = " ".join(f"({line}) Tj 0 -14 Td" for line in lines)
    content.set_data(f"BT /F 12 Tf 20 400 Td {shown} {drawn} ET".encode())
    page.replace_contents(content)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


def test_pdf_accents_that_are_drawn_apart(reading, file):
    small = r"[(na\310)306(\365ve)-300(gar\313)416(con)-300(a ~ x^2)] TJ 0 -14 Td "
    capital = r"(CAF) Tj 26 2.8 Td (\302) Tj -2 -2.8 Td (E now) Tj"
    path = file("a.pdf", pdf(drawn=small + capital))
    assert reading.texts(path) == {"a": "naïve garçon a ~ x^2 CAFÉ now"}


def test_pdf_joins_the_words_that_a_line_breaks(reading, file):
    path = file(
        "a.pdf", pdf("A well-known agree-", "ment is well-", "known, good-", "will. Good, I will.")
    )
    assert reading.texts(path) == {
        "a": "A well-known agreement is well-known, good-will. Good, I will."
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf(), "no text. If it is a scan"),
        ("a.pdf", pdf("x", password="p"), "has a password"),
        ("a.pdf", pdf("x")[:200], "not a readable PDF"),
        *((f"a.{ending}", b"words", "cannot be read") for ending in ("docx", "odt", "epub")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_without_readable_text(reading, file, name, content, message):
    with pytest.raises(TextcompError, match=message):
        reading.texts(file(name, content))
