"""jiwer. The function prepares a job and returns the step that does it."""

from pathlib import Path


def error_rates(ref, hyp, is_normalised, with_characters=True):
    import jiwer
    from whisper_normalizer.english import EnglishTextNormalizer

    def read(path):
        rows = (line.partition(" ") for line in Path(path).read_text().splitlines())
        normalise = EnglishTextNormalizer() if is_normalised else str.lower
        return {name: normalise(text) for name, _, text in rows}

    def step():
        said, heard = read(ref), read(hyp)
        texts = list(said.values()), [heard.get(name, "") for name in said]
        if with_characters:
            jiwer.cer(*texts)
        return [jiwer.process_words(*texts).wer]

    return step
