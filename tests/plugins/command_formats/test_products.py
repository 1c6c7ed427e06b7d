"""What each product would recognise: its phrases, their meanings, and where they are written."""

import random
from pathlib import Path

import pytest
import yaml
from hassil import Intents, TextSlotList, recognize_all

import textcomp
from textcomp.vocabularies.commands import SetOptions
from textcomp.vocabularies.nfa import Automaton
from textcomp.vocabularies.wordings import draw_phrases

INPUTS = Path(__file__).parent / "inputs"
SESSION = textcomp.Session()


def meanings(path, **options):
    listed = SetOptions(**options).listed(path, SESSION, None)
    return dict(zip(listed.texts, listed.intents or listed.texts, strict=True))


def confused(result):
    return {(row["spoken"], row["heard"]): row["probability"] for row in result["confusions"]}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "template-value.yaml",
            {"level fifteen": "Level, lv=fifteen", "level fifty": "Level, lv=fifty"},
        ),
        (
            "context.yaml",
            {
                "start the robot": "Start, gadget=vacuum.robot",
                "open the shutter": "Open, gadget=cover.shutter",
            },
        ),
        (
            "lookup.yml",
            {
                "fly to austin": "fly, city=austin",
                "fly to boston": "fly, city=boston",
                "stop": "stop",
            },
        ),
        (
            "emoticon.yml",
            {
                "get me a person": "handoff",
                "talk to an agent": "handoff",
                "what is my balance": "balance",
            },
        ),
        ("vosk.json", {phrase: phrase for phrase in ("yes", "no", "go left", "go right")}),
        ("capture", {"head": "edit.line_start()"}),
    ],
)
def test_every_phrase_and_meaning(name, expected):
    assert meanings(INPUTS / name) == expected


def test_meanings_that_are_the_same_or_scaled():
    assert meanings(INPUTS / "tag.gram")["red team"] == meanings(INPUTS / "tag.gram")["red"]
    waits = meanings(INPUTS / "multiplier.yaml")
    assert (waits["wait 1 minutes"], waits["wait 1 seconds"]) == (
        "Wait, seconds=60",
        "Wait, seconds=1",
    )


def test_a_wording_with_two_meanings_fails_a_gate():
    result = textcomp.vocab(INPUTS / "clash.yaml", fail_above=1)
    assert "lamp on = lamp on" in result.failure
    row = result["homophones"].rows()[0]
    assert {row["line"], row["heard_line"]} == {5, 8}


def test_a_branch_that_can_only_be_written_is_not_said(write):
    assert not any(
        "°" in phrase for phrase in textcomp.vocab(INPUTS / "degree.yaml")["words"]["word"]
    )
    text = "language: fr\nintents:\n A:\n  data:\n"
    text += '  - sentences: ["{2..2:n}[ ](h|heures)", "(tv|télé)"]'
    assert set(meanings(write({"a.yaml": text}) / "a.yaml")) == {"2 heures", "tv", "télé"}


def test_a_comment_after_rasas_key(write):
    text = "nlu:  # a comment\n- intent: a\n  examples: |\n    - go\n"
    assert meanings(write({"a.yml": text}) / "a.yml") == {"go": "a"}


def test_alexas_built_in_intents_compete():
    assert confused(textcomp.vocab(INPUTS / "built-in.json"))["shop", "stop"] > 0.01


def test_talons_apps_do_not_compete():
    result = textcomp.vocab(INPUTS / "apps", fail_above=0.01)
    assert (result.failure, "homophones" in result.tables) == (None, False)
    assert textcomp.thresholds(INPUTS / "apps")["curve"]["error_rate"][0] < 0.01


@pytest.mark.parametrize(
    ("first", "second", "compete"),
    [
        ("", "app: b", True),
        ("app: a\napp: b", "app: b", True),
        ("app: a", "tag: user.x", True),
        ("os: mac", "os: linux\napp: b", False),
        ("not tag: user.x", "tag: user.x", False),
        ("mode: sleep", "", False),
        ("mode: command\nand mode: user.x", "", True),
        ("mode: command\nand mode: dictation", "", True),
        ("mode: all", "mode: sleep", True),
        ("os: mac\nand app: a\nos: linux\nand app: b", "app: c", False),
        ("tag: user.x\ntag: user.y", "not tag: user.x", True),
    ],
)
def test_talons_contexts(write, first, second, compete):
    files = {"a.talon": f"{first}\n-\nright: a()\n", "b.talon": f"{second}\n-\nwrite: b()\n"}
    assert ("homophones" in textcomp.vocab(write(files)).tables) == compete


def test_talons_chains(write):
    result = textcomp.vocab(INPUTS / "chain")
    assert result["homophones"]["words"].tolist() == ["backspace = back space"]
    assert confused(result)["all down", "alt down"] > 0.05
    assert len(result["words"]) == result.first["words"][0] == 6
    anchored = write({"a.talon": "back$: a()\nspace: b()\nbackspace: c()\n"})
    assert "homophones" not in textcomp.vocab(anchored).tables


def test_talons_python_declares_captures_and_lists(write):
    python = (
        '@mod.capture(rule="{user.side} [please]")\ndef where(m): ...\n'
        'ctx.lists["user.side"] = {"left": "l", "right": "r"}\n'
    )
    files = {"a.py": python, "a.talon": "go <user.where>: go()\n", "b.talon-list": "-\nunused\n"}
    found = meanings(write(files))
    assert (len(found), found["go left please"]) == (4, "go(), side=l")


def test_rhasspy(write):
    ini = (
        "# lights\n[Set]\nlevel = (low:1 | very high:9){level!int}\n"
        "\\[please] set ($room){room} <level> (:){kind:lamp}\n"
        "[Ask]\nis it <Set.level>\nwait (1..3,2){n}\n"
    )
    found = meanings(write({"sentences.ini": ini, "slots/room": "[the:] (den | study):den\n"}))
    assert len(found) == 2 * 4 * 2 + 2 + 2
    assert found["please set the study very high"] == "Set, kind=lamp, level=very 9, room=den"
    assert (found["is it low"], found["wait 3"]) == ("Ask, level=1", "Ask, n=3")
    assert meanings(INPUTS / "sentences.ini")["turn on the hall light"] == "LightOn, room=hall"


def test_rhino(write):
    text = (
        'context:\n  expressions:\n    heat:\n      - "(@polite) [heat, warm up] $room:where"\n'
        '      - "level $pv.SingleDigitInteger:n"\n  slots:\n    room: [hall, living room]\n'
        "  macros:\n    polite: [please]\n"
    )
    found = meanings(write({"a.yml": text}) / "a.yml")
    assert len(found) == 8 + 10
    assert (found["please warm up living room"], found["level 7"]) == (
        "heat, where=living room",
        "heat, n=7",
    )


def test_open_voice_os(write):
    files = {
        "locale/en-us/lights.on.intent": "# a comment\n(turn|switch) on [the] {room} light(s|)\n",
        "locale/en-us/room.entity": "hall\n(den|study)\n",
        "locale/de-de/lights.on.intent": "licht an\n",
    }
    found = meanings(write(files))
    assert (len(found), found["turn on den lights"]) == (24, "lights.on, room=den")


def test_speech_to_phrase(write):
    files = {
        "sentences/en.yaml": "language: en\nlists:\n  color: [red, blue]\nwildcards: [x]\ndata:\n"
        '  - "wait {minutes}"\n  - sentences: ["make {name} {color}"]\n    domains: [light]\n',
        "shared_lists.yaml": "minutes:\n  multi_range:\n  - {from: 1, to: 2}\n"
        "  - {from: 5, to: 10, step: 5}\n",
    }
    found = meanings(write(files) / "sentences/en.yaml", slot=["name.light=lamp"])
    assert set(found) == {
        "wait 1",
        "wait 2",
        "wait 5",
        "wait 10",
        "make lamp red",
        "make lamp blue",
    }
    assert found["make lamp red"] == "make {name} {color}, color=red, name=lamp"
    switch = write({"a.yaml": "language: en\ndata:\n- turn (on|off) [the] lights\n"}) / "a.yaml"
    assert len(set(meanings(switch).values())) == 2


PLUGIN = """
import textcomp
from textcomp.vocabularies import Expansion, Grammar

def read(files):
    return Grammar(Expansion.sequence([Expansion.words("go"), files.slot("to", %s)]).meaning("go"))

@textcomp.hookimpl
def register_command_formats(register):
    register(textcomp.CommandFormat("mine", "A format", read=read, extensions=[".mine"]))
"""


def error_rate(write, own, **options):
    folder = write({"a.mine": "x", "mine.py": PLUGIN % own})
    result = textcomp.vocab(folder / "a.mine", plugins=[folder / "mine.py"], **options)
    return result.first["error_rate"][0]


@pytest.mark.parametrize("own", ["['hall', 'wall']", "map(Expansion.words, ['hall', 'wall'])"])
def test_a_formats_own_slot_values_compete_as_the_users_do(write, own):
    assert error_rate(write, own) == error_rate(write, own, slot="to=hall,wall") > 0.01


@pytest.mark.parametrize("own", ["[5]", "'hall'", "[Expansion.choice(['hall'])]"])
def test_wrong_slot_values_name_the_plugin(write, own):
    with pytest.raises(textcomp.TextcompError, match=r"mine.*(no string|one string|no Expansion)"):
        error_rate(write, own)


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("a.yaml", "intents:\n  A:\n    data:\n      - just words\n# sentences:\n", 4),
        ("a.yaml", "intents:\n  A:\n    data:\n      - sentences:\n          - {name}\n", 5),
        (
            "a.yaml",
            "intents:\n  A:\n    data:\n      - sentences:\n        - go\n        - (no\n",
            6,
        ),
        (
            "a.yaml",
            "intents: {A: {data: [sentences: ['{n}']]}}\nlists:\n  n:\n    range: {from: x, to: 2}",
            4,
        ),
        ("a.yml", "nlu:\n- intent: a\n  examples: |\n    - go\n    - [x]{entity}\n", 5),
        ("a.yml", "nlu:\n- intent: a\n- hello\n", 3),
        ("a.json", '{"languageModel": {"intents": [\n{"name": "A"},\n"B"]}}', 3),
        ("a.json", '{"languageModel": {"intents": [{"name": "A", "samples": [\n"go {a"]}]}}', 2),
        ("a.ini", "[A]\ngo\nturn <nowhere>\n", 3),
        ("a.yml", "context:\n  expressions:\n    a:\n      - go\n      - '[a, b'\n", 5),
        ("a.intent", "go\n(left\n", 2),
        ("a.grxml", "<grammar root='a'>\n<rule id='a'>\n<ruleref uri='#b'/></rule></grammar>", 3),
    ],
)
def test_bad_input_names_its_line(write, name, text, place):
    path = write({name: text}) / name
    with pytest.raises(textcomp.TextcompError) as caught:
        meanings(path)
    assert (caught.value.file, caught.value.line) == (path, place)
    assert "plugin" not in str(caught.value)


def hassil_intents(root, language):
    """The repository in hassil's own layout, with one device in each of three domains."""
    merged = {"language": language, "intents": {}, "lists": {}, "expansion_rules": {}}
    patterns = (
        "lists/*.yaml",
        f"lists/{language}/*",
        f"rules/{language}/*",
        f"sentences/{language}/**/*.yaml",
    )
    for path in (path for pattern in patterns for path in sorted(root.glob(pattern))):
        document = yaml.load(path.read_text(), yaml.CSafeLoader)
        for key in ("lists", "expansion_rules", "settings"):
            merged.setdefault(key, {}).update(document.get(key, {}))
        for block in document.get("data", []):
            if domains := block.get("name_domains"):
                block["requires_context"] = {
                    "domain": ["light"] if domains == "default" else domains
                }
            if domain := block.get("inferred_domain"):
                block.setdefault("slots", {})["domain"] = domain
            merged["intents"].setdefault(path.parent.name, {"data": []})["data"].append(block)
    return Intents.from_dict(merged)


@pytest.mark.parametrize("language", ["en", "de", "fr", "sv", "ar", "zh-CN"])
def test_hassil_gives_our_phrases_the_same_meanings(data, language):
    root = data / "commands/home-assistant"
    devices = {"light": "lumo", "cover": "kovro", "vacuum": "robo"}
    lists = {
        "name": TextSlotList.from_tuples([(n, n, {"domain": d}) for d, n in devices.items()]),
        "area": TextSlotList.from_strings(["kuirejo"]),
        "floor": TextSlotList.from_strings(["supre"]),
    }
    slots = ["area=kuirejo", "floor=supre", *(f"name.{d}={n}" for d, n in devices.items())]
    automaton = Automaton(SetOptions(slots).read(root / "sentences" / language, SESSION, None))
    intents = hassil_intents(root, language)

    def plain(value):
        value = " ".join(value) if isinstance(value, list) else value
        return f"{value:g}" if isinstance(value, int | float) else str(value).lower()

    for phrase in draw_phrases(automaton, 40, random.Random(1)):
        ours = [automaton.meaning(tags) for _, tags in automaton.parses[automaton.parse(phrase)]]
        text = ("" if language == "zh-CN" else " ").join(phrase)
        theirs = [
            (found.intent.name, {name: plain(each.value) for name, each in found.entities.items()})
            for found in recognize_all(text, intents, slot_lists=lists, language=language)
        ]
        for meaning in ours:
            assert (meaning.intent, {k: v.lower() for k, v in meaning.slots.items()}) in theirs, (
                text
            )


def test_talons_lists_are_put_together_from_literals(tmp_path):
    (tmp_path / "keys.talon").write_text("hit {user.key}: key(key)\ndial {user.digit}: key(digit)")
    (tmp_path / "keys.py").write_text(
        'plain = "tab home".split(" ")\n'
        "keys = {each: each for each in [*plain, 'end']}\n"
        "more: dict = {'wipe': 'backspace', 'home': 'start'}\n"
        "if app.platform == 'mac':\n    more['option'] = 'alt'\n"
        "keys.update(more)\n"
        "ctx.lists['self.key'] = {**keys, 'dot': '.'}\n"
        "ctx.lists['self.digit'] = dict(zip(['one', 'two'], [str(n) for n in range(1, 3)]))\n"
    )
    values = {said: label.rpartition("=")[2] for said, label in meanings(tmp_path).items()}
    assert values == {
        **{"hit tab": "tab", "hit home": "start", "hit end": "end", "hit wipe": "backspace"},
        **{"hit option": "alt", "hit dot": ".", "dial one": "one", "dial two": "two"},
    }


def test_a_star_in_rhasspys_sentences_is_free_text(tmp_path):
    (path := tmp_path / "sentences.ini").write_text("[Stop]\nstop the [(*)]{name} timer\n")
    assert meanings(path) == {"stop the timer": "Stop"}


def test_alexas_numbers_need_no_values(tmp_path):
    (path := tmp_path / "en-US.json").write_text(
        '{"languageModel": {"intents": [{"name": "Add", "samples": ["add {n}"], '
        '"slots": [{"name": "n", "type": "AMAZON.NUMBER"}]}]}}'
    )
    assert meanings(path)["add 15"] == "Add, n=15"
    assert meanings(path, slot=["n=1,2"]) == {"add 1": "Add, n=1", "add 2": "Add, n=2"}


def test_a_skills_keyword_intents_are_said_to_be_left_out(tmp_path):
    for name, text in {
        "a.intent": "play <thing>",
        "thing.voc": "jazz",
        "alarm.voc": "ring",
    }.items():
        (tmp_path / name).write_text(text)
    result = textcomp.vocab(tmp_path)
    assert "Intents that Python builds from keywords are left out: alarm.voc." in result.notes


def test_a_finding_has_the_meaning_and_place_that_can_compete(tmp_path):
    (tmp_path / "a.talon").write_text("mode: dictation\n-\ncap: capitalise()\n")
    (tmp_path / "b.talon").write_text("cap: key(c)\ntab: key(tab)\n")
    (row,) = textcomp.vocab(tmp_path)["contrasts"].rows()
    assert set(row["change"].split(" > ")) == {"key(c)", "key(tab)"}
    assert {Path(row[side]).name for side in ("file", "heard_file")} == {"b.talon"}


def test_a_wording_with_two_meanings_is_called_so(tmp_path):
    (path := tmp_path / "sentences.ini").write_text("[A]\nlamp on\n[B]\nlamp on\n")
    result = textcomp.vocab(path)
    assert result.headline.startswith("With two meanings: 'lamp on'.")
    assert list(result["contrasts"]["words"]) == ["lamp on (two meanings)"]


def test_the_gate_names_a_change_that_it_could_not_check(tmp_path):
    (old := tmp_path / "old.talon").write_text("stop: a()\n")
    (new := tmp_path / "new.talon").write_text("stop: a()\ngo <user.place>: b()\n")
    result = textcomp.vocab(new, baseline=old)
    assert "1 could not be checked" in result.headline
    assert any(f"{new}:2" in note for note in result.notes)


def test_a_talon_list_that_is_defined_twice_has_no_double_meanings(tmp_path):
    (tmp_path / "a.talon").write_text("dial {user.digit}: key(digit)")
    (tmp_path / "a.py").write_text("ctx.lists['user.digit'] = ['one']")
    (tmp_path / "a.talon-list").write_text("list: user.digit\n-\none: 1\n")
    assert meanings(tmp_path) == {"dial one": "key(digit), digit=1"}
    assert "homophones" not in textcomp.vocab(tmp_path).tables
