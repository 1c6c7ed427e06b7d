"""Accuracy of sentence ends, languages and tags, and the taggers' speed beside two peers.

python benchmarks/tagging.py [DATA]
"""

import gc
import gzip
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import sentencex

import textcomp
from textcomp.extend.registry import Registry
from textcomp.text import TextOptions, split_texts
from textcomp.text.language import judge_language

TREEBANKS = {
    "PUD English": ("english", "pud/en_pud-ud-test"),
    "GUM test": ("english", "gum/en_gum-ud-test"),
    "ATIS test": ("english", "atis/en_atis-ud-test"),
    "PUD Japanese": ("japanese", "pud/ja_pud-ud-test"),
}
PARALLEL = {code: f"pud/{code}_pud-ud-test" for code in ("en", "ja")} | {
    code: f"languages/{code}_pud-ud-test" for code in ("fr", "pl", "ru", "tr")
}
PARAGRAPH = 10  # sentences
BATCH = 15_000  # sentences, about 500,000 tokens
FIRST_CALL = """
import time, textcomp
from textcomp.extend.registry import Registry
tag = Registry().get("tagger", {name!r}).tag
start = time.process_time()
tag(textcomp.Words.of([{words!r}]), textcomp.Texts.of([""]))
print(time.process_time() - start)
"""

Treebank = list[list[tuple[str, str, str]]]


def read(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode()


def treebank(path: Path) -> Treebank:
    """The form, lemma and universal tag of each sentence's words."""
    word = re.compile(r"^\d+\t(.*?)\t(.*?)\t(.*?)\t", re.MULTILINE)
    return [word.findall(block) for block in read(path).strip().split("\n\n")]


def as_transcript(gold: Treebank) -> Treebank:
    return [
        [(form.lower(), *rest) for form, *rest in words if rest[1] != "PUNCT"] for words in gold
    ]


def accuracy(tagger: textcomp.Tagger, gold: Treebank) -> str:
    """Tags of all tokens, then lemmas of all but punctuation, whatever their case."""
    words = textcomp.Words.of([form for form, _, _ in sentence] for sentence in gold)
    found = tagger.tag(words, textcomp.Texts.of(map(" ".join, words)))
    _, lemmas, tags = np.array([word for sentence in gold for word in sentence]).T
    same = np.char.lower(lemmas) == np.char.lower(found.lemmas.tolist())
    return f"{np.mean(tags == found.pos.tolist()):.1%} | {same[tags != 'PUNCT'].mean():.1%}"


def raw_text_row(registry: Registry, code: str, path: Path) -> str:
    """True sentences that textcomp and sentencex find, their language, and simplemma's lemmas."""
    gold = re.findall(r"^# text = (.*)", read(path), re.MULTILINE)
    space = "" if code == "ja" else " "
    texts = [space.join(gold[at : at + PARAGRAPH]) for at in range(0, len(gold), PARAGRAPH)]
    ours = set(split_texts(registry, texts, TextOptions(language=code)).texts)
    theirs = {each.strip() for text in texts for each in sentencex.segment(code, text)}
    shares = [np.mean([each in found for each in gold]) for found in (ours, theirs)]
    shares.append(np.mean([judge_language(each) == code for each in gold]))
    if code not in ("en", "ja"):
        tokens = [word for words in treebank(path) for word in words if word[2] != "PUNCT"]
        words = textcomp.Words.of([[form for form, _, _ in tokens]])
        found = registry.get("tagger", "simplemma").tag(words, None, code).lemmas.tolist()
        shares.append(np.mean(np.char.lower(found) == np.char.lower([word[1] for word in tokens])))
    return " | ".join([*(f"{share:.1%}" for share in shares), ""][:4])


def rate(work: Callable[[], object], sentences: list[list[str]]) -> str:
    gc.freeze()  # or the collector would walk the benchmark's own lists
    start = time.process_time()
    work()
    return f"{sum(map(len, sentences)) / (time.process_time() - start):,.0f}"


def own_speed(tagger: textcomp.Tagger, sentences: list[list[str]]) -> str:
    """Tokens a processor second with loading and without, and the time to a first result."""
    parts = [sentences[start : start + BATCH] for start in range(0, len(sentences), BATCH)]
    batches = [(textcomp.Words.of(part), textcomp.Texts.of(map(" ".join, part))) for part in parts]
    program = FIRST_CALL.format(name=tagger.name, words=sentences[0])
    first = float(subprocess.check_output([sys.executable, "-c", program]))
    rates = [rate(lambda: [tagger.tag(*batch) for batch in batches], sentences) for _ in range(2)]
    return f"{rates[0]} | {rates[1]} | {first:.2f}"


def peer_speeds(sentences: list[list[str]]) -> None:
    from HanTa.HanoverTagger import HanoverTagger
    from textblob.en import parser

    peers = {"HanTa": HanoverTagger("morphmodel_en.pgz").tag_sent, "TextBlob": parser.find_tags}
    for name, tag in peers.items():
        rates = [rate(lambda tag=tag: list(map(tag, sentences)), sentences) for _ in range(2)]
        print(f"| {name} | {rates[0]} | {rates[1]} | |")


def main(data: Path) -> None:
    registry = Registry()
    print(
        "| Tagger | Tokens/s, first pass | Second pass | First sentence, s |\n" + "| --- " * 4 + "|"
    )
    addresses = " ".join(map(read, sorted(data.glob("sotu/*.gz"))))
    english = [re.findall(r"\w+(?:'\w+)*|\S", part) for part in re.split(r"(?<=[.!?]) ", addresses)]
    print(f"| english | {own_speed(registry.get('tagger', 'english'), english)} |")
    peer_speeds(english[:: len(english) // 2000])
    works = "".join(path.read_text("cp932") for path in sorted(data.glob("aozora/*.txt")))
    split = registry.get("tokenizer", "japanese").split
    japanese = list(split(textcomp.Texts.of(works.split("。"))))
    print(f"| japanese | {own_speed(registry.get('tagger', 'japanese'), japanese)} |")

    print("\n| PUD | Sentences | sentencex | Language | simplemma |\n" + "| --- " * 5 + "|")
    for code, file in PARALLEL.items():
        print(f"| {code} | {raw_text_row(registry, code, data / f'{file}.conllu.gz')} |")

    print("\n| Treebank | Tags | Lemmas | Tags, as a transcript | Lemmas |\n" + "| --- " * 5 + "|")
    for title, (name, file) in TREEBANKS.items():
        tagger, gold = registry.get("tagger", name), treebank(data / f"{file}.conllu.gz")
        print(f"| {title} | {accuracy(tagger, gold)} | {accuracy(tagger, as_transcript(gold))} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared" / "data")
