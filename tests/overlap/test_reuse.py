from difflib import SequenceMatcher

import pytest

import textcomp


def test_a_passage_runs_on_across_edits_and_sentences():
    texts = {
        "a": "First things. He wrote: “We hold these truths to be self-evident. "
        "All men are created equal,” and left.",
        "b": "Thus we hold these plain truths to be self evident; "
        "all people are created equal. Good.",
        "c": "Nothing here is like the others at all, in any way that one could name.",
    }
    result = textcomp.reuse(texts)
    assert result["passages"].rows() == [
        {
            "a": "a",
            "b": "b",
            "words": 13,
            "a_text": "We hold these truths to be self-evident. All men are created equal",
            "b_text": "we hold these plain truths to be self evident; "
            "all people are created equal.",
            "a_at": 2,
            "b_at": 1,
            "matching": 12,
        }
    ]
    shares = {row["document"]: row["share"] for row in result["texts"]}
    assert shares == pytest.approx({"a": 13 / 19, "b": 14 / 16, "c": 0})


def test_exact_passages_agree_with_difflib(writer):
    parts = [writer.text(size) for size in (12, 90, 9, 31)]
    a, b = ([w for n, p in enumerate(parts) for w in [*p, *[f"{s}{n}"] * 9]] for s in "ab")
    blocks = SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
    expected = sorted((block for block in blocks if block.size >= 10), key=lambda x: -x.size)
    found = textcomp.reuse({"a": " ".join(a), "b": " ".join(b)})["passages"]
    assert list(found["a_text"]) == [" ".join(a[x.a : x.a + x.size]) for x in expected]


def test_another_set_is_searched_alone(writer):
    shared = " ".join(writer.text(30))
    ours = {f"t{n}": f"own{n} {shared}" for n in range(20)}
    result = textcomp.reuse(ours, among={"x": f"{shared} end", "y": "other words"})
    assert sorted((r["a"], r["b"], r["b_text"]) for r in result["passages"]) == sorted(
        (name, "x", shared) for name in ours
    )
    assert len(result["texts"]) == 20


def test_boilerplate_and_repeats_give_few_rows(writer):
    footer = writer.text(30)
    texts = [" ".join([*writer.text(20), f"own{n}", *footer]) for n in range(500)]
    result = textcomp.reuse(texts)
    assert len(result["passages"]) == 499 and result["texts"]["shared"].min() >= 30
    assert len(textcomp.reuse(["la " * 5000, "la " * 5000])["passages"]) == 1


def test_nothing_shared_and_too_few_texts():
    assert "No two texts" in textcomp.reuse({"a": "one two", "b": ""}).headline
    with pytest.raises(textcomp.TextcompError, match="two texts or more"):
        textcomp.reuse({"a": "one two"})


def test_mckinley_quotes_grant(data):
    addresses = [next((data / "sotu").rglob(f"{year}_*")) for year in (1875, 1876, 1897)]
    top = textcomp.reuse(addresses)["passages"].rows()[0]
    assert (top["a"][:4], top["b"][:4]) == ("1875", "1897") and top["words"] > 300


def test_a_file_on_both_sides_is_not_its_own_source(write, writer):
    own, shared = (" ".join(writer.text(30)) for _ in "ab")
    folder = write({"x/a.txt": f"{own} {shared}", "x/b.txt": shared, "y/a.txt": f"{own} {shared}"})
    result = textcomp.reuse(folder / "x/a.txt", among=folder / "x")
    assert [(row["a"], row["b"]) for row in result["passages"]] == [("a", "b")]
    assert list(result["texts"]["share"]) == [0.5]
    assert list(textcomp.reuse(folder / "x/a.txt", among=folder / "y")["texts"]["share"]) == [1]
