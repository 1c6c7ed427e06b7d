"""Checks of command formats, pronouncers, channels and word models."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textcomp.phonetics.channels import ChannelSource
from textcomp.phonetics.models import WordModel
from textcomp.results import Result
from textcomp.testing.harness import WORDS, expect, registered
from textcomp.vocabularies.formats import CommandFormat
from textcomp.vocabularies.pronouncers import Pronouncer


def check_command_format(format_: CommandFormat, sample: str | Path, **options: Any) -> Result:
    """Check a format on a sample file or folder, and return what `vocab` finds in it."""
    if (sample := Path(sample)).is_file():
        recognises = format_.recognises or (lambda _: sample.suffix.lower() in format_.extensions)
        is_claimed = recognises(sample.read_text("utf-8"))
        expect(is_claimed, "the format must claim its sample, by extension or with `recognises`")
    with registered("command-format", format_) as (session, name):
        return session.run("vocab", sample, command_format=name, **options)


def check_pronouncer(pronouncer: Pronouncer, words: Sequence[str], language: str = "") -> Result:
    """Check that a pronouncer gives these words phones that the default channel can compare."""
    language = language or next(iter(pronouncer.languages), "")
    expect(language, "give the language of the words")
    with registered("pronouncer", pronouncer) as (session, name):
        own = session.registry.get("pronouncer", name)
        for word in words:
            expect(own.pronounce(word, language) or own.guess, f"'{word}' must have phones")
        session.run("vocab", list(words), language=language)
        return session.run("pronounce", list(words), language=language)


def check_channel(source: ChannelSource, argument: str = "") -> None:
    """Check that a source gives a channel for English words, under which some are heard right."""
    with registered("channel", source) as (session, name):
        channel = f"{name}:{argument}" if argument else name
        _check_rates(session.run("vocab", WORDS, channel=channel))


def check_word_model(model: WordModel) -> None:
    """Check that a model hears words better than chance, and cannot tell homophones apart."""
    with registered("word-model", model) as (session, name):
        _check_rates(session.run("vocab", WORDS, model=name))
        rate = session.run("vocab", ["night", "knight"], model=name)["summary"]["error_rate"][0]
        expect(abs(rate - 0.5) < 1e-3, "homophones must be equally likely")


def _check_rates(result: Result) -> None:
    rate, chance = result["summary"]["error_rate"][0], 1 - 1 / len(WORDS)
    expect(0 <= rate < chance - 1e-6, "words must be heard right more often than by chance")
