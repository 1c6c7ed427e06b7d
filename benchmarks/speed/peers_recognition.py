"""KenLM. Each function prepares a job and returns the step that does it."""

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
