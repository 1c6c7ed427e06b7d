import pytest

from textcomp import TextcompError
from textcomp.reading.transcripts import read_transcripts


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ref", "a AH0  b\nb\n"),
        ("ref.txt", "a\tAH0 b\r\n\r\nb\t\r\n"),
        ("x.ref", "a AH0 b\nb\n"),
        ("x.tsv", "a\tAH0 b\nb\t\n"),
        ("x.hyp", "<s> AH0 b </s> (a -310)\n(b)\n"),
        ("ref.txt", "AH0 b (a)\n(b)\n"),
        ("x.csv", "ID,Text\na,AH0 b\nb,\n"),
        (
            "x.json",
            '{"audio_filepath":"a.wav","text":"AH0 b"}\n{"audio_filepath":"b.wav","text":""}',
        ),
    ],
)
def test_formats_agree_and_keep_empty_utterances(builtin_registry, file, name, content):
    assert read_transcripts(file(name, content), builtin_registry) == {"a": "AH0 b", "b": ""}


def test_phones_of_any_alphabet_are_untouched(builtin_registry, file):
    phones = "{ @ } r\\ tʃ [a] <: 3: /"
    assert read_transcripts(file("p", f"u {phones}"), builtin_registry) == {"u": phones}


def test_a_folder_has_an_utterance_in_each_file(builtin_registry, write):
    folder = write({"a.txt": "x y"})
    assert read_transcripts(folder, builtin_registry) == {"a": "x y"}


def test_a_repeated_id(builtin_registry, file):
    with pytest.raises(TextcompError, match="the id 'the' occurs twice"):
        read_transcripts(file("ref.txt", "the cat\nthe dog\n"), builtin_registry)


@pytest.mark.parametrize(
    ("reference", "hypothesis", "count"),
    [
        ("recognition/phones.ref", "recognition/phones.hyp", 5600),
        ("formats/nist/lvc_ref.stm", "formats/nist/lvc_hyp.ctm", 4),
        ("formats/nist/tests.ref", "formats/nist/tests.hyp", 58),
    ],
)
def test_real_pairs_share_their_ids(builtin_registry, data, reference, hypothesis, count):
    said, heard = (read_transcripts(data / x, builtin_registry) for x in (reference, hypothesis))
    assert (len(said), said.keys()) == (count, heard.keys())
