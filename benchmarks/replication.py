"""The report's Table 1, on PUD and on the raw text of BSD, beside the report's own values.

python benchmarks/replication.py [DATA]
"""

import sys
from pathlib import Path

import textcomp

# Delfosse and Morimoto (1992), Table 1: in Japanese and in English, then between the two.
WITHIN = {
    ("word", "content"): (0.6283, 0.6966),
    ("word", "bigram"): (0.5385, 0.5367),
    ("word", "trigram"): (0.4504, 0.3824),
    ("content", "bigram"): (0.4571, 0.6180),
    ("content", "trigram"): (0.3763, 0.4738),
    ("bigram", "trigram"): (0.8943, 0.8440),
    ("content", "pos-bigram"): (0.2895, 0.5335),
    ("content", "pos-trigram"): (0.4496, 0.5493),
    ("pos-bigram", "pos-trigram"): (0.7798, 0.7880),
}
ACROSS = {
    "word": 0.5616,
    "content": 0.6759,
    "bigram": 0.8213,
    "trigram": 0.9127,
    "pos-bigram": 0.3835,
    "pos-trigram": 0.6424,
}

Cells = dict[tuple[str, str, str], str]


def cells(japanese: textcomp.Corpus, english: textcomp.Corpus) -> Cells:
    """r, partial r and p for each side and pair of metrics."""
    result = textcomp.run("correlate", japanese, against=english)
    return {
        (
            row.get("side", "across"),
            row["x"],
            row["y"],
        ): "{r:.3f} | {partial_r:.3f} | {p:.3f}".format(**row)
        for table in ("correlations", "within")
        for row in result[table].rows()
    }


def print_table(title: str, side: str, report: dict[tuple[str, str], float], *found: Cells) -> None:
    print(f"| {title} | Report r | PUD r | Length fixed | p | BSD r | Length fixed | p |")
    print("| --- " * 8 + "|")
    for (x, y), value in report.items():
        measured = " | ".join(corpus[side, x, y] for corpus in found)
        print(f"| {x if x == y else f'{x}, {y}'} | {value:.3f} | {measured} |")
    print()


def main(data: Path) -> None:
    def treebank(language: str) -> textcomp.Corpus:
        return textcomp.Session().open(data / f"pud/{language}_pud-ud-test.conllu.gz")

    def dialogues(language: str) -> textcomp.Corpus:
        return textcomp.Session(text_column=f"{language}_sentence").open(data / "bsd")

    found = []
    for source in (treebank, dialogues):
        with source("ja") as japanese, source("en") as english:
            found.append(cells(japanese, english))
    print_table("Japanese × English", "across", {(x, x): r for x, r in ACROSS.items()}, *found)
    for column, (title, side) in enumerate([("Japanese", "source"), ("English", "against")]):
        print_table(title, side, {pair: r[column] for pair, r in WITHIN.items()}, *found)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "shared" / "data")
