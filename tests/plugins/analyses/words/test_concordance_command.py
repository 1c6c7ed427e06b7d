"""`concordance`: lines, their order, and CQL against Python's regular expressions."""

import gzip
import re

import numpy as np
import pytest

import textcomp
from textcomp.store.search import hits

TEXTS = {
    "b": "The owl left. Rain fell, however, on the old barn. A cat ran in.",
    "a": "Zebras love rain. Rain ends. We saw rain again today.",
}
TREEBANK = """\
# text = It wasn't really done.
1\tIt\tit\tPRON\tPRP\tCase=Nom|Number=Sing\t5\tnsubj:pass\t_\t_
2-3\twasn't\t_\t_\t_\t_\t_\t_\t_\t_
2\twas\tbe\tAUX\tVBD\tNumber=Sing|Tense=Past\t5\taux:pass\t_\t_
3\tn't\tnot\tPART\tRB\t_\t5\tadvmod\t_\t_
4\treally\treally\tADV\tRB\t_\t5\tadvmod\t_\t_
5\tdone\tdo\tVERB\tVBN\tTense=Past\t0\troot\t_\t_
6\t.\t.\tPUNCT\t.\t_\t5\tpunct\t_\t_

# text = Fin du jour
1\tFin\tfin\tNOUN\tNN\t_\t0\troot\t_\t_
2-3\tdu\t_\t_\t_\t_\t_\t_\t_\t_
2\tde\tde\tADP\tIN\t_\t4\tcase\t_\t_
3\tle\tle\tDET\tDT\t_\t4\tdet\t_\t_
4\tjour\tjour\tNOUN\tNN\t_\t1\tnmod\t_\t_
"""


def lines(source, query, **options):
    found = textcomp.concordance(source, query, **options).first
    return [f"{row['before']}|{row['hit']}|{row['after']}" for row in found]


def test_context_runs_across_sentences_but_not_texts():
    result = textcomp.concordance(TEXTS, "rain", span=3)
    assert [tuple(row.values())[:6] for row in result["hits"]] == [
        ("a", 1, 3, "Zebras love", "rain", ". Rain ends. We"),
        ("a", 2, 1, "Zebras love rain.", "Rain", "ends. We saw"),
        ("a", 3, 3, "ends. We saw", "rain", "again today."),
        ("b", 2, 1, "The owl left.", "Rain", "fell, however, on"),
    ]
    assert result["dispersion"]["hits"].tolist() == [3, 1]
    assert result["dispersion"]["per_million"] == pytest.approx([3e5, 1e6 / 14])
    assert result.headline.startswith("rain: 4 hits in 2 of 2 texts")


@pytest.mark.parametrize(
    ("sort", "order"),
    [
        ("L1", ["left.", "love", "rain.", "saw"]),
        ("r1", ["saw", "rain.", "left.", "love"]),
        (["hit", "L3", "R1"], ["love", "saw", "left.", "rain."]),
    ],
)
def test_sorting(sort, order):
    assert [line.split("|")[0] for line in lines(TEXTS, "rain", span=1, sort=sort)] == order


def test_a_wildcard_is_not_the_sign_in_the_text():
    assert lines({"t": "It was * in the way?"}, "in the *", span=0) == ["|in the way|?"]


def test_a_sample_is_seeded():
    with textcomp.Session().open(TEXTS) as texts:
        first, again, other = (lines(texts, "*", sample=5, seed=seed) for seed in (0, 0, 1))
    assert first == again != other
    assert len(set(first)) == 5


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    (path := tmp_path_factory.mktemp("treebank") / "t.conllu").write_text(TREEBANK)
    with textcomp.Session().open(path) as corpus:
        yield corpus


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("wasn't", ["wasn't"]),
        ("du", ["du"]),
        ("fin du *", ["Fin du jour"]),
        ("de|du", ["du"]),
        ("de le", ["du"]),
        (", du", []),
        ('[lemma="be"] []{0,2} [tag="VBN"]', ["wasn't really done"]),
        ('[lemma="be"] []{0,1} [tag="VBN"]', []),
        ('[feats="Tense=Past" & !(pos="aux")]', ["done"]),
        ('[deprel=".*:pass"]+', ["It was"]),
        ('<s> [word="IT"] | [deprel="root"] </s>', ["It", "done"]),
        ("[word=“n’t”] 'really' within <s/>", ["n't really"]),
    ],
)
def test_a_treebanks_own_columns(treebank, query, expected):
    assert textcomp.concordance(treebank, query).first["hit"].tolist() == expected


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("[lemma=be]", "at be\\]: expected a value in quotes"),
        ('[case="x"]', "expected one of word, lemma"),
        ('[word="a"', "at its end: expected \\]"),
        ('[word="(a"]', "no regular expression"),
        ('[word=","] [word="so"]', "--keep-punctuation"),
        ('[pos="PUNCT"]', "--keep-punctuation"),
        ("[]?", "no word at all"),
        ("[]{3,2}", "a range"),
        ("(" * 50 + "[]", "nests"),
        ("it|", "^a \\| needs a word"),
    ],
)
def test_a_query_is_answered_or_refused_with_the_reason(treebank, query, reason):
    with pytest.raises(textcomp.TextcompError, match=reason):
        textcomp.concordance(treebank, query)


def test_lemmas_are_found_in_a_database_that_has_none(tmp_path):
    textcomp.add(path := tmp_path / "t.duckdb", TEXTS, language="en")
    before = path.read_bytes()
    assert lines(path, '[lemma="fall|run"]', span=0) == ["|fell|", "|ran|"]
    macro = "SELECT hit FROM concordance('run', features := 'lemma')"
    assert textcomp.sql(path, macro).first.rows() == [{"hit": "ran"}]
    assert 'pos="VBN"' in textcomp.concordance(path, '[pos="VBN"]').notes[0]
    with pytest.raises(textcomp.TextcompError, match="only from a treebank"):
        textcomp.concordance(path, '[tag="VBN"]')
    assert path.read_bytes() == before


def test_cql_finds_what_a_regular_expression_finds():
    random = np.random.default_rng(0)
    sentences = ["".join(random.choice(list("abc"), random.integers(1, 12))) for _ in range(150)]
    expressions = {
        '[word="a"] []{0,2} [word="b"]': "(?=(a.{0,2}?b))",
        '[word="a"] [word!="b"]* [word="c"]': "(?=(a[^b]*?c))",
        '[word="a"] ("b" "c" | "a")+ "b"': "(?=(a(?:bc|a)+?b))",
        '[word="a|b"] [word="c"]+': "(?=([ab]c+))",
        '[word="a"]* [word="b"]': "(a*b)",
        "<s> []{2} </s>": "^(..)$",
    }
    text = {"t": "\n".join(map(" ".join, sentences))}
    with textcomp.Session(lines=True, language="en").open(text) as corpus:
        for query, expression in expressions.items():
            expected = [
                (number, match.start() + 1, " ".join(match[1]))
                for number, sentence in enumerate(sentences, 1)
                for match in re.finditer(expression, sentence)
            ]
            found = textcomp.concordance(corpus, query).first
            assert [(r["sentence"], r["position"], r["hit"]) for r in found] == expected != []


@pytest.mark.parametrize("query", ["x", '[word="x"]'])
def test_a_first_page_reads_only_what_it_needs(query, cli, write, monkeypatch):
    folder = write({f"{name}.txt": "One x here. " * 100 for name in "abc"})
    monkeypatch.setattr(hits, "PORTIONS", (30, 250, 400))
    whole = cli("concordance", folder, query).out
    assert "300 hits in 3 of 3 texts" in whole
    monkeypatch.setattr(hits, "COUNTED_WORDS", 100)
    shown = cli("concordance", folder, query).out
    assert "the first hits in 900 words" in shown
    page = [line for line in shown.splitlines() if "  x  " in line]
    assert page == [line for line in whole.splitlines() if "  x  " in line]
    assert [line.index("  x  ") for line in page] == [page[0].index("  x  ")] * 25
    assert len(cli("concordance", folder, query, "--format", "json").json["hits"]) == 300


def test_commas_in_the_addresses(data):
    files = sorted((data / "sotu").glob("*.gz"))[:40]
    text = " ".join(gzip.decompress(file.read_bytes()).decode() for file in files)
    expected = len(re.findall(r"(?i),\s*however\s*,", text))
    assert len(textcomp.concordance(files, ", however ,").first) == expected > 50


@pytest.mark.parametrize("keep_punctuation", [False, True])
@pytest.mark.parametrize(
    ("written", "words", "query", "expected"),
    [
        ("Au lendemain, au lit.", "À le lendemain , à le lit .", ", au", [(", au", "lit.")]),
        ("Il rêve des lés.", "Il rêve de les lés .", "des", [("des", "lés.")]),
        ("Geh zum Arzt im Ort", "Geh zu dem Arzt in dem Ort", "arzt im", [("Arzt im", "Ort")]),
        ("Vamos al", "Vamos a el", "al", [("al", "")]),
        ("Fuori dalla città!", "Fuori da la città !", "d*", [("dalla", "città!")]),
        ("Gosto do da Ana.", "Gosto de o de a Ana .", "do da", [("do da", "Ana.")]),
        ("Nothing alike", "these are other words", "are", [("are", "other words")]),
    ],
)  # fmt: skip
def test_contractions_are_found_and_shown_as_written(
    written, words, query, expected, keep_punctuation
):
    sentence = textcomp.Sentence(words.split(), text=written)
    texts = [textcomp.Document("t", sentences=[sentence])]
    with textcomp.Session(keep_punctuation=keep_punctuation).open(texts) as corpus:
        command = textcomp.concordance(corpus, query).first
        macro = corpus.query(f"FROM concordance('{query}')")
        for found in command, macro:
            shown = [(row["hit"].lstrip(", "), row["after"]) for row in found]
            assert shown == [(hit.lstrip(", "), after) for hit, after in expected]


def test_the_macro_finds_each_du_of_a_french_treebank(data):
    with textcomp.Session().open(data / "languages" / "fr_pud-ud-test.conllu.gz") as french:
        text = "\n".join(french.query("SELECT text FROM sentences")["text"])
        for query in "du", "des", "aux", "au cours du":
            found = french.query(f"FROM concordance('{query}')")["hit"].tolist()
            assert sorted(found) == sorted(re.findall(rf"(?i)\b{query}\b", text))


@pytest.mark.parametrize(
    ("query", "reason"),
    [('"old barn"', "quotation marks"), ("(a|the) owl", "brackets"), ("rain_NN", "CQL")],
)
def test_another_tools_syntax_is_named_as_the_reason_for_no_hits(query, reason):
    assert any(reason in note for note in textcomp.concordance(TEXTS, query).notes)
