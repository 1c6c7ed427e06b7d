import pytest

from textcomp import TextcompError
from textcomp.reading import ReadOptions
from textcomp.runtime import Runtime
from textcomp.scoring.pairing import pair_transcripts


def read(path):
    paired = pair_transcripts(path, [path], Runtime(), ReadOptions(), "ids").plain()
    return dict(zip(paired.ids, paired.reference, strict=True))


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
def test_formats_agree_and_keep_empty_utterances(write, name, content):
    assert read(write({name: content}) / name) == {"a": "AH0 b", "b": ""}


def test_phones_of_any_alphabet_are_untouched(write):
    phones = "{ @ } r\\ tʃ [a] <: 3: /"
    assert read(write({"p": f"u {phones}"}) / "p") == {"u": phones}


def test_a_repeated_id(write):
    with pytest.raises(TextcompError, match="the id 'the' occurs twice"):
        read(write({"ref.txt": "the cat\nthe dog\n"}) / "ref.txt")


def test_systems_are_named_by_what_tells_their_paths_apart(write):
    folder = write({"ref": "u1 a", "old/text": "u1 b", "new/text": "u1 c"})
    systems = [folder / "old/text", folder / "new/text"]
    paired = pair_transcripts(folder / "ref", systems, Runtime(), ReadOptions())
    assert paired.hypotheses == {"old": ["b"], "new": ["c"]}
