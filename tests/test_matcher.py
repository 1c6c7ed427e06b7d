"""`Matcher`: what it understands, and what it must not act on."""

import gc
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hassil import Intents, recognize

import textcomp
from textcomp import Matcher
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.wordings import draw_phrases

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / "benchmarks/matching/commands/home.yaml"
SMALL = ("unlock the door", "lock the door", "kitchen lights on", "kitchen lights off")
matcher = cache(Matcher)


@pytest.mark.parametrize(
    ("text", "intent", "slots"),
    [
        ("Turn on the kitchen likes.", "TurnOn", {"room": "kitchen"}),
        ("Dem the bed room lights", "Dim", {"room": "bedroom"}),
        ("set the firmest at to 17 degrees", "SetTemperature", {"degrees": "17"}),
        ("Set a timer four twenty-five minutes", "StartTimer", {"minutes": "25"}),
        ("Um, could you please unlock the back door? Thanks.", "Unlock", {"door": "back"}),
        ("[noise] GOODNIGHT!", "Goodnight", {}),
    ],
)
def test_what_was_meant(text, intent, slots):
    found = matcher(HOME)(text)
    assert (found.intent, found.slots, found.accepted, bool(found)) == (intent, slots, True, True)


@pytest.mark.parametrize("commands", [HOME, SMALL])
@pytest.mark.parametrize(
    "text",
    [
        "do not unlock the back door",
        "Don’t unlock the door.",
        "are the kitchen lights on",
        "the kitchen lights are off",
        "unlock the car",
        "I locked the door",
        "turn up the radio",
        "set the temperature to 70 degrees",
        "set a timer for 17 minutes",
        "what is the capital of France",
        "unlock",
        "Thanks for watching!",
        "",
        " ... ",
        "[BLANK_AUDIO]",
        "😀 \x00",
        "lights " * 100,
        "on " * 100_000,
    ],
    ids=lambda text: text[:30].encode("ascii", "replace").decode().replace("\x00", ""),
)
def test_other_speech_is_rejected(commands, text):
    assert not matcher(commands)(text)


def test_an_opposite_that_the_grammar_lacks_is_rejected_at_any_threshold():
    lax = Matcher(["lock the garage", "turn on the fan"], min_score=0, min_lead=0)
    assert not lax("unlock the garage")
    assert not lax("turn off the fan")
    assert lax("turn on the van")


def test_one_negation_does_not_stand_for_another():
    own = Matcher(["stop the music", "do not disturb"])
    assert not own("don't drop the music")
    assert own("don't disturb")


def test_a_question_that_sounds_just_like_a_command():
    assert not Matcher(["our kitchen lights on"])("Are the kitchen lights on?")


def test_home_assistants_english(data):
    slots = ["area=kitchen", "name.lock=back door", "name.light=lamp"]
    own = Matcher(data / "commands/home-assistant", language="en", slot=slots)
    assert own("turn on the kitchen likes").slots == {"area": "kitchen", "domain": "light"}
    for text in ("do not unlock the back door", "are the kitchen lights on", "unlock the car"):
        assert not own(text) or own(text).intent == "HassGetState"


def test_exact_matches_agree_with_hassil():
    automaton = Automaton(SetOptions().read(HOME, textcomp.Session(), None))
    intents = Intents.from_files([HOME])
    for phrase in map(" ".join, draw_phrases(automaton, 100, random.Random(0))):
        ours, theirs = matcher(HOME)(f"{phrase.title()}."), recognize(phrase, intents)
        slots = {name: str(slot.value).removesuffix(".0") for name, slot in theirs.entities.items()}
        assert (ours.exact, ours.intent, ours.slots) == (True, theirs.intent.name, slots)


def test_an_exact_match_beats_any_prior_and_threshold():
    strict = Matcher({"write it": 1, "right it": 1e9, "a lone": 1, "alone": 1e3}, min_score=1)
    for text in ("write it", "right it", "a lone", "alone"):
        assert (strict(text).command, strict(text).accepted) == (text, True)


def test_priors_decide_between_homophones_and_a_tie_is_rejected():
    found = Matcher({"write it": 1, "right it": 9})("rite it")
    assert (found.command, found.accepted) == ("right it", True)
    assert found.lead == pytest.approx(found.probability * (1 - 1 / 9), abs=0.001)
    assert not Matcher(["write it", "right it"])("rite it")


def test_one_wording_with_two_intents_is_rejected(write):
    table = write({"a.csv": "command,intent\nlamp on,Lamp\nlamp on,Scene\nstop,Stop\n"}) / "a.csv"
    found = Matcher(table)("lamp on")
    assert (found.probability, found.accepted) == (0.5, False)


def test_the_users_channel_decides():
    def channel(said, heard):
        phones = ["K", "P", "T", "AE"]
        counts = 100 * np.eye(4)
        counts[phones.index(said), phones.index(heard)] = 100
        return textcomp.Channel("own", phones, phones, counts)

    assert Matcher(["cat", "pat"], channel=channel("K", "T"))("tat").command == "cat"
    assert Matcher(["cat", "pat"], channel=channel("P", "T"))("tat").command == "pat"


def test_every_pronunciation_counts(write):
    lexicon = write({"own.dict": "xq K AE T\nxq(2) D AO G\n"}) / "own.dict"
    own = Matcher(["call xq", "call home"], lexicon=lexicon)
    assert [own(text).command for text in ("call cat", "call dog")] == ["call xq"] * 2
    assert own("call dog").probability > 0.95


def test_an_endless_grammar(write):
    rules = "#JSGF V1.0;\ngrammar g;\npublic <a> = dial (one | two | three)+;"
    found = Matcher(write({"a.gram": rules}) / "a.gram")("dial tree won to two three")
    assert (found.command, found.accepted) == ("dial three one two two three", True)


def test_free_text(write):
    sentences = """
language: en
intents:
  Add: {data: [{sentences: ["add {item} to my list"]}]}
  Milk: {data: [{sentences: ["add milk to my list"]}]}
lists: {item: {wildcard: true}}
"""
    own = Matcher(write({"a.yaml": sentences}) / "a.yaml")
    assert own("Add green tea to my list.").slots == {"item": "green tea"}
    assert own("add milk to my list").intent == "Milk"


@pytest.mark.parametrize(
    ("language", "commands", "misheard", "denied"),
    [
        (
            "de",
            ["schalte das Licht ein", "öffne das Tor"],
            "schalte das Lich ein",
            "öffne das Tor nicht",
        ),
        (
            "fr",
            ["allume la lumière", "ferme les volets"],
            "allumes la lumières",
            "ne ferme pas les volets",
        ),
        ("fi", ["avaa ikkuna", "sammuta valot"], "avaa ikuna", "älä avaa ikkuna"),
        ("tr", ["kapıyı aç", "müziği durdur"], "kapıya aç", "kapıyı açma"),
        ("cs", ["zapni světlo", "otevři okno"], "zapni svetlo", "nezapni světlo"),
        ("zh", ["打开厨房的灯", "关闭窗帘"], "请打开厨房的登", "不要关闭窗帘"),
        ("ja", ["電気をつけて", "窓を閉めて"], "でんきを付けて", "窓を閉めないで"),
    ],
)
def test_other_languages(language, commands, misheard, denied):
    own = Matcher(commands, language=language)
    assert (own(misheard).command, own(misheard).accepted) == (commands[0].lower(), True)
    assert not own(denied)


@pytest.mark.parametrize(
    "text",
    [
        "Ich schließe das Fenster",
        "Das Licht im Bad ist aus",
        "Öffne das Fenster",
        "Schließ die Autotür auf",
        "Nächstes Mal",
    ],
)
def test_german_near_misses(text):
    commands = "schließe das Fenster|mach Licht im Bad aus|schließ die Haustür auf|nächstes Lied"
    assert not Matcher(commands.split("|"), language="de")(text)


def test_less_other_speech_makes_a_command_likelier():
    chances = [Matcher(SMALL, other_speech=share)("block the floor") for share in (0.9, 0.4, 0)]
    assert chances[0].probability < chances[1].probability < chances[2].probability
    assert not Matcher(SMALL, other_speech=0)("do not lock the door")


def test_threads_give_the_same_answers():
    texts = (ROOT / "benchmarks/matching/near_misses/home.txt").read_text().splitlines() * 3
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(matcher(HOME), texts)) == list(map(matcher(HOME), texts))


def test_it_keeps_no_text():
    secret = "".join(reversed("eltsihwbrogz"))
    matcher(HOME)(f"turn on the {secret} lights for 20 {secret}")
    gc.collect()
    held = (each for owner in gc.get_objects() for each in gc.get_referents(owner))
    assert not [
        each for each in held if type(each) is str and secret in each and each is not secret
    ]


@pytest.mark.parametrize("language", ["en", "de"])
def test_it_keeps_no_number(language):
    own, digits = Matcher(["code 12", "stop"], language=language), "".join(reversed("735918"))
    own(f"code {digits}, {digits} km and {digits} €")
    parts = {"en": ("five hundred", "thirty seven"), "de": ("fünfhundert", "siebenunddreißig")}
    gc.collect()
    held = (each for owner in gc.get_objects() for each in gc.get_referents(owner))
    texts = [each for each in held if type(each) is str and len(each) < 99]
    assert not [each for each in texts if all(part in each for part in parts[language])]


def test_a_match_is_a_plain_record():
    found = matcher(HOME)("dim the lights")
    assert pickle.loads(pickle.dumps(found)) == found


def test_bad_options_are_named():
    with pytest.raises(textcomp.TextcompError, match="min_scor"):
        Matcher(SMALL, min_scor=0.5)
    with pytest.raises(textcomp.UsageError, match="0 to 1"):
        Matcher(SMALL, min_score=50)
