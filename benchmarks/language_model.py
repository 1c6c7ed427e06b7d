"""What mixing and pruning do to the perplexity of unseen text.

A few sentences of each domain adapt a model of speeches and novels. Pruning is set beside the
count cutoffs of KenLM's `lmplz`, if that is installed, at the same number of n-grams.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from training_data import DATA, corpora, first_tokens, hide, print_table, write_lines

import textcomp

DOMAINS = ("atis", "clinc-banking", "bsd")
CUTOFFS = ("0 0 1", "0 1 1", "0 4 4")
LMPLZ = shutil.which("lmplz") or shutil.which("lmplz", path=Path(sys.executable).parent)


def perplexity(source: Path, test: Path, **options: object) -> str:
    result = textcomp.lm(source, test=test, lines=True, tokenizer="whitespace", **options)
    return f"{result.first['perplexity_known'][0]:,.1f}"


def mixing(found: dict[str, list[str]], background: list[str], folder: Path) -> None:
    rows = []
    general = write_lines(folder / "general.txt", background)
    for name in DOMAINS:
        own, unseen, _ = hide(found, [name], 500)
        source, test = write_lines(folder / "own.txt", own), write_lines(folder / "t.txt", unseen)
        both = write_lines(folder / "both.txt", own + background)
        ways = [(source, {}), (both, {})]
        ways += [(source, {"mix": general, "weights": [1, 1]}), (source, {"mix": general})]
        rows.append([name, *(perplexity(text, test, vocabulary=both, **o) for text, o in ways)])
    print_table(["Domain", "Alone", "Texts joined", "Equal weights", "Fitted weights"], rows)


def pruning(background: list[str], unseen: list[str], folder: Path) -> None:
    source, test = write_lines(folder / "s.txt", background), write_lines(folder / "t.txt", unseen)
    whole = textcomp.lm(source, lines=True)["ngrams"]["ngrams"].sum()
    rows = [[f"{whole:,}", *[perplexity(source, test)] * 2]]
    for cutoffs in CUTOFFS if LMPLZ else ():
        arpa = folder / "cut.arpa"
        command = [LMPLZ, "-o", "3", "-S", "200M", "--text", source, "--arpa", arpa, "--prune"]
        subprocess.run([*command, *cutoffs.split()], check=True, capture_output=True)
        size = int(textcomp.lm(arpa)["ngrams"]["ngrams"].sum())
        rows.append([f"{size:,}", perplexity(source, test, prune=size), perplexity(arpa, test)])
    print_table(["N-grams", "`--prune`", "`lmplz` count cutoffs"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--tokens", type=int, default=2_000_000)
    options = parser.parse_args()
    found = corpora(options.data)
    general = {name: found[name] for name in ("sotu", "fiction")}
    unseen, _, pool = hide(general, list(general), 2_000)
    background = first_tokens(pool, options.tokens)
    with tempfile.TemporaryDirectory() as folder:
        mixing(found, background, Path(folder))
        pruning(background, unseen, Path(folder))


if __name__ == "__main__":
    main()
