"""KenLM and jiwer. Each function prepares a job and returns the step that does it."""

import shutil
import subprocess
from pathlib import Path


def perplexity(model, test, training_command):
    import kenlm

    if training_command and not shutil.which(training_command[0]):
        raise ModuleNotFoundError("lmplz")

    def step():
        if training_command:
            subprocess.run(list(map(str, training_command)), check=True)
        lines = Path(test).read_text().splitlines()
        log10 = sum(map(kenlm.Model(model).score, lines))
        return [10 ** (-log10 / sum(len(line.split()) + 1 for line in lines))]

    return step


def error_rate(ref, hyp, with_characters):
    import jiwer

    def read(path):
        return dict(line.partition(" ")[::2] for line in Path(path).read_text().splitlines())

    def step():
        said, heard = read(ref), read(hyp)
        texts = list(said.values()), [heard.get(name, "") for name in said]
        if with_characters:
            jiwer.cer(*texts)
        return [jiwer.process_words(*texts).wer]

    return step
