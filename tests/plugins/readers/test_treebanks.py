import nltk
import pytest

from textcomp import Sentence, TextcompError


def conllu(*lines):
    rows = (line.split() for line in lines)
    return "".join(
        " ".join(row) + "\n"
        if not row or row[0] == "#"
        else "\t".join([*row[:4], "_", "_", *row[4:], "_", "_"]) + "\n"
        for row in rows
    )


CATS = conllu(
    "# text = The cat's here.",
    "1 The the DET 2 det",
    "2-3 cat's _ _ _ _",
    "2 cat _ NOUN 4 nsubj",
    "3 's be AUX 4 cop",
    "3.1 is be AUX _ _",
    "4 here here ADV 0 root",
    "",
)


def test_conllu_counts_each_syntactic_word_once(reading, file):
    [document] = reading.documents(file("a.conllu", CATS + CATS.strip()))
    expected = Sentence(
        ["The", "cat", "'s", "here"],
        "The cat's here.",
        lemmas=["the", "cat", "be", "here"],
        pos=["DET", "NOUN", "AUX", "ADV"],
        rules=["NOUN -> det *", "ADV -> nsubj cop *"],
        deprels=["det", "nsubj", "cop", "root"],
    )
    assert (document.name, document.sentences) == ("a", [expected] * 2)


def test_conllu_documents_and_missing_layers(reading, file):
    bare = conllu("# speaker = S", "1 hi _ _ _ _", "")
    path = file("a.conllu", f"# newdoc id = d\n# meta::genre = news\n{CATS}# newdoc\n{bare}")
    first, second = reading.documents(path)
    assert (first.name, first.metadata) == ("d", {"genre": "news"})
    assert (second.name, second.sentences) == ("a/2", [Sentence(["hi"])])
    assert reading.texts(path, group_by="speaker")["S"] == "hi"


def test_a_long_document_comes_in_parts(reading, file):
    parts = reading.documents(file("a.conllu", CATS * 1500))
    assert [(part.name, len(part.sentences)) for part in parts] == [("a", 1000), ("a", 500)]


def test_trees_lose_function_tags_and_traces(reading, file):
    tree = (
        "( (S (NP-SBJ-1 (PRP It))\n(VP (VBZ has) (VP (VBN gone) (NP (-NONE- *-1)))) (-RRB- -RRB-)))"
    )
    assert reading.documents(file("a.mrg", tree))[0].sentences == [
        Sentence(
            ["It", "has", "gone", ")"],
            pos=["PRON", "AUX", "VERB", "PUNCT"],
            rules=["S -> NP VP -RRB-", "NP -> PRP", "VP -> VBZ VP", "VP -> VBN"],
            tree="(S (NP (PRP It)) (VP (VBZ has) (VP (VBN gone))) (-RRB- -RRB-))",
            xpos=["PRP", "VBZ", "VBN", "-RRB-"],
        )
    ]


def test_rules_agree_with_nltk(reading, data):
    path = data / "gum/const/GUM_bio_byron.ptb"
    expected = []
    for tree in nltk.Tree.fromstring(f"(FILE {path.read_text(encoding='utf-8')})"):
        for node in tree.subtrees(lambda node: not node.label().startswith("-")):
            node.set_label(node.label().split("-")[0])
        expected.append([str(rule) for rule in tree.productions() if rule.is_nonlexical()])
    assert [sentence.rules for sentence in reading.documents(path)[0].sentences] == expected


def test_tags_of_trees_agree_with_the_dependency_treebank(reading, data):
    tags = {}
    for part in reading.documents(data / "gum"):
        tags.setdefault(part.name, []).extend(tag for s in part.sentences for tag in s.pos)
    pairs = [(tags[name], tags[name[6:]]) for name in tags if name.startswith("const/")]
    same = [ours == theirs for pair in pairs for ours, theirs in zip(*pair, strict=True)]
    assert sum(same) / len(same) > 0.96


def test_shp(reading, file):
    lines = [
        "K0001_000010_000010_000020_000020_booking_book_20_EB",
        "K0001_000010__000030_000030_uh_uh_90_",
        "K0001_000010_000010_000040_000040_._._99_",
        "K0001_000020_000010_000010_000010_rooms_room_10_",
        "K0002_000020_000010_000010_000010_the_the_50_",
    ]
    first, second = reading.documents(file("a.SHP", "\n".join(lines)))
    assert (first.name, first.language, second.name) == ("K0001", "en", "K0002")
    assert first.sentences == [
        Sentence(["booking", "."], None, ["book", "."], ["20", "99"], ["VERB", "PUNCT"]),
        Sentence(["rooms"], None, ["room"], ["10"], ["NOUN"]),
    ]


def test_dec(reading, file):
    lines = [
        "K,1,1,1,1,x,y,予約,4,",
        "K,1,,2,2,x,y,あの,9,",
        "K,1,1,3,3,x,y,を,15",
        "K,1,1,4,4,,,,",
    ]
    content = "\n".join([*lines, "K,1,2,1,1,x,y,する,32,"]).encode("cp932")
    one, two = reading.documents(file("a.DEC", content))[0].sentences
    assert (one.lemmas, one.pos, one.upos) == (["予約", "を"], ["4", "15"], ["CONTENT", "X"])
    assert two.lemmas == ["する"]


@pytest.mark.parametrize(
    "line",
    [
        "見\t動詞,自立,*,*,一段,連用形,見る,ミ,ミ",
        "見\t動詞,一般,*,*,上一段-マ行,連用形-一般,ミル,見る,見,ミ,見る,ミル,和,*,*,*,*",
        "見\tミ\tミル\t見る\t動詞-一般\t上一段-マ行\t連用形-一般\t1",
    ],
)
def test_mecab(reading, file, line):
    content = f"{line}\nZ\t名詞,固有名詞,*,*,*,*,*\n。\t記号,句点,*,*,*,*,。\nEOS\nEOS\n"
    assert reading.documents(file("a.txt", content))[0].sentences == [
        Sentence(["見", "Z", "。"], "見Z。", ["見る", "Z", "。"], ["VERB", "PROPN", "PUNCT"])
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conllu", CATS + "1 a b\n", ":9: expected a word's number"),
        ("a.ptb", "(S (NN a))\n(S (NN b)\n", ":2: the tree is never closed"),
        ("a.ptb", "(S (NN a)))", r":1: '\)' is outside a tree"),
        ("a.ptb", "(S (NN a) b)", ":1: a word has no tag"),
        ("a.shp", "K_1_1_a\n", ":1: expected 9 fields"),
        ("a.mecab", "words\n", ":1: expected a word, a tab"),
    ],
)
def test_broken_files(reading, file, name, content, message):
    with pytest.raises(TextcompError, match=message):
        reading.texts(file(name, content))
