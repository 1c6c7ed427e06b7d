"""Measure PocketSphinx's word confusions, for the other vocabulary benchmarks.

    python benchmarks/vocabulary_measure.py synthetic   # needs flite; a few minutes each
    python benchmarks/vocabulary_measure.py human       # AN4 and FSDD
    python benchmarks/vocabulary_measure.py checks      # needs flite

Each writes vocabulary,spoken,heard,count to vocabulary_measured/. The method is that of
data/recognition/README.md: isolated words in white noise, decoded with a one-word grammar.
"""

import argparse
import csv
import gzip
import json
import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from pocketsphinx import Decoder

import textcomp
from textcomp.speech.audio import RATE, pcm, read_audio, write_wav

HERE = Path(__file__).resolve().parent
VOICES = ("flite:kal16", "flite:awb", "flite:rms", "flite:slt")
DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
COMMANDS = {  # model-written
    "lights": "lights on,lights off,dim lights,night light,turn on,turn off,turn up,turn down,"
    "all on,all off,warmer,cooler,brighter,darker,lock door,unlock door",
    "player": "play,pause,stop,next track,last track,next,back,skip,volume up,volume down,mute,"
    "sound on,repeat,replay,fast forward,rewind,shuffle,play all",
    "car": "call home,go home,call mom,call tom,zoom in,zoom out,show map,close map,cancel route,"
    "change route,find gas,find food,fan up,fan down,heat on,seat on",
    "drone": "take off,land,hover,go left,go right,go up,go down,go back,turn left,turn right,"
    "slow down,speed up,hold,home,follow,photo",
}


def confusions(words: list[str], levels: tuple, seeds: int = 1, **speech) -> Counter:
    """PocketSphinx writes a letter with a full stop, and `listen` writes it without."""
    spelt = {word.rstrip("."): word for word in words}
    options = {"recogniser": "pocketsphinx", "noise": "white", "snr": levels, **speech}
    return Counter(
        (spelt[trial["said"]], spelt.get(trial["heard"], trial["heard"]))
        for seed in range(seeds)
        for trial in textcomp.listen(list(spelt), seed=seed, **options)["trials"]
    )


def confusions_of_takes(takes: dict[str, list[np.ndarray]]) -> Counter:
    """Each word's recordings go in a folder of its name."""
    with tempfile.TemporaryDirectory() as folder:
        for word, own in takes.items():
            (place := Path(folder, word.rstrip("."))).mkdir()
            for number, speech in enumerate(own):
                write_wav(place / f"{number}.wav", np.pad(speech, RATE // 5))
        return confusions(list(takes), (40, 25, 20), audio=folder)


def drawn_vocabularies(decoder: Decoder, data: Path) -> dict[str, list[str]]:
    """Words of the CLINC150 requests that no vocabulary of data/recognition has."""
    requests = json.loads(gzip.decompress((data / "clinc/data_full.json.gz").read_bytes()))
    used = {w for f in data.glob("recognition/vocabularies/*") for w in f.read_text().split()}
    phones = {
        word: tuple(decoder.lookup_word(word).split())
        for word in sorted({w for text, _ in requests["train"] for w in text.split()} - used)
        if word.isalpha() and len(word) > 2 and decoder.lookup_word(word)
        if not decoder.lookup_word(f"{word}(2)")
    }
    words = list({form: word for word, form in phones.items()}.values())
    draw = random.Random(0)

    def planted(size: int, group: int, key) -> list[str]:
        alike = defaultdict(list)
        for word in words:
            alike[key(phones[word])].append(word)
        groups = draw.sample([g for g in alike.values() if len(g) >= group], size // group)
        return [word for members in groups for word in draw.sample(members, group)]

    vocabularies = {}
    for size in (10, 16, 20, 28):
        for name, fewest, most in (("short", 1, 3), ("medium", 4, 6), ("long", 7, 99)):
            pool = [word for word in words if fewest <= len(phones[word]) <= most]
            vocabularies[f"{name}-{size}"] = draw.sample(pool, size)
        vocabularies[f"mixed-{size}"] = draw.sample(words, size)
        vocabularies[f"onsets-{size}"] = planted(size, 2, lambda form: form[:-1])
        vocabularies[f"rhymes-{size}"] = planted(size, 4, lambda form: form[1:])
    return vocabularies


def synthetic(decoder: Decoder, data: Path):
    commands = {name: text.split(",") for name, text in COMMANDS.items()}
    for name, words in (drawn_vocabularies(decoder, data) | commands).items():
        yield name, confusions(words, (25, 20), seeds=2, voice=VOICES)


def checks(decoder: Decoder, data: Path):
    """Sets that nothing is fitted on: larger ones, and the ones that textcomp's advice gives."""
    drawn = drawn_vocabularies(decoder, data)

    def pool(*kinds: str) -> list[str]:
        return sorted({w for name, words in drawn.items() if name.startswith(kinds) for w in words})

    lines = (HERE.parent / "examples/vocabulary/synonyms.txt").read_text().lower().splitlines()
    groups = [line.split(" | ") for line in lines if not line.startswith("#")]
    groups = [g for g in groups if all(map(decoder.lookup_word, " ".join(g).split()))]
    short = random.Random(1).sample(pool("short"), 50)
    sets = {
        "mixed words": random.Random(1).sample(pool("mixed", "medium", "long", "short"), 150),
        "example commands": [group[0] for group in groups],
        "the same after synonyms": list(textcomp.run("synonyms", groups).first["chosen"]),
        "12 short words of 50 at random": short[:12],
        "12 of the same by shortlist": list(
            textcomp.run("shortlist", short, count=12).first["word"]
        ),
    }
    for name, words in sets.items():
        yield name, confusions(words, (25, 20), voice=VOICES)


def an4_words(decoder: Decoder, folder: Path):
    """Each word of the AN4 test set, cut out by forced alignment, with its speaker."""
    lines = (folder / "an4_test.transcription").read_text().lower().splitlines()
    for line, name in zip(lines, (folder / "an4_test.fileids").read_text().split(), strict=True):
        words = [word + "." * (len(word) == 1) for word in line.split()[:-1]]
        if not all(map(decoder.lookup_word, words)):
            continue
        speech = read_audio(folder / f"{name}.wav")
        decoder.set_align_text(" ".join(words))
        decoder.start_utt()
        decoder.process_raw(pcm(speech), False, True)
        decoder.end_utt()
        for segment in decoder.seg() or ():
            if (word := segment.word.partition("(")[0]) in words:
                cut = speech[segment.start_frame * 160 : (segment.end_frame + 1) * 160]
                yield name.split("/")[1], word, cut


def human(decoder: Decoder, data: Path):
    """Five AN4 speakers ("fit") may be fitted on. The other five ("test") and FSDD may not."""
    tokens = list(an4_words(decoder, data / "an4-audio"))
    speakers = sorted({speaker for speaker, _, _ in tokens})
    for part, group in (("fit", speakers[::2]), ("test", speakers[1::2])):
        takes = defaultdict(list)
        for speaker, word, speech in tokens:
            if speaker in group and len(takes[word]) < 8:
                takes[word].append(speech)
        words = sorted(word for word in takes if len(takes[word]) >= 2)
        letters = [word for word in words if word.endswith(".")]
        others = [word for word in words if word not in letters and word != "oh"]
        vocabularies = {"letters": letters, "words": others}
        draw = random.Random(part)
        for size in (8, 12, 16):
            for name, pool in (("letters", letters), ("words", others), ("both", letters + others)):
                vocabularies[f"{name}-{size}"] = draw.sample(pool, size)
        for name, chosen in vocabularies.items():
            yield f"{part}-{name}", confusions_of_takes({word: takes[word] for word in chosen})
    digits = {
        word: [read_audio(file) for file in sorted(data.glob(f"fsdd/**/{digit}_*.wav"))]
        for digit, word in enumerate(DIGITS)
    }
    yield "fsdd-digits", confusions_of_takes(digits)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("speech", choices=["synthetic", "human", "checks"])
    parser.add_argument("--data", type=Path, default=HERE.parents[1] / "shared/data")
    options = parser.parse_args()
    measure = {"synthetic": synthetic, "human": human, "checks": checks}[options.speech]
    with (HERE / f"vocabulary_measured/{options.speech}.csv").open("w", buffering=1) as out:
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(["vocabulary", "spoken", "heard", "count"])
        for name, counts in measure(
            Decoder(lm=None, bestpath=False, loglevel="FATAL"), options.data
        ):
            writer.writerows([name, *pair, count] for pair, count in sorted(counts.items()))
