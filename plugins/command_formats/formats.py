"""The built-in command formats, and how each is recognised."""

import re
from collections.abc import Callable
from types import ModuleType

import textcomp
from textcomp.vocabularies import CommandFormat

from . import alexa, home_assistant, jsgf, open_voice_os, rasa, rhasspy, rhino, srgs, talon, vosk

SIGNS: dict[ModuleType, Callable[[str], object]] = {
    alexa: re.compile(r'"languageModel"\s*:').search,
    home_assistant: home_assistant.recognises,
    jsgf: lambda text: jsgf.START.search(text, 0, 10_000),
    rasa: re.compile(r"(?m)^nlu: *(#.*)?\r?$|\A\s*## *intent:").search,
    rhasspy: rhasspy.recognises,
    rhino: re.compile(r"(?ms)^context:.*^ +expressions:").search,
    srgs: lambda text: re.search(r"\A\s*#ABNF|<(\w+:)?grammar[\s>]", text[:10_000]),
    vosk: re.compile(r'\s*\[\s*"[^{}]*\Z').match,
}


@textcomp.hookimpl
def register_command_formats(register: textcomp.Register) -> None:
    for name, summary, module, extensions in (
        ("alexa", "Alexa skills' interaction models", alexa, ".json"),
        (
            "home-assistant",
            "Sentences of Home Assistant and speech-to-phrase",
            home_assistant,
            ".yaml .yml",
        ),
        ("jsgf", "JSpeech Grammar Format", jsgf, ".gram .jsgf"),
        ("openvoiceos", "The .intent files of OpenVoiceOS and Mycroft", open_voice_os, ".intent"),
        ("rasa", "Rasa's NLU data", rasa, ".yml .yaml .md"),
        ("rhasspy", "Rhasspy's sentences.ini", rhasspy, ".ini"),
        ("rhino", "Picovoice Rhino's contexts", rhino, ".yml .yaml"),
        ("srgs", "W3C speech grammars, in XML or ABNF", srgs, ".grxml .xml .srgs .abnf .gram"),
        ("talon", "Talon's commands and lists", talon, ".talon .talon-list"),
        ("vosk", "Vosk's lists of phrases", vosk, ".json"),
    ):
        read, sign, suffixes = module.read, SIGNS.get(module), extensions.split()
        register(CommandFormat(name, summary, read=read, extensions=suffixes, recognises=sign))
