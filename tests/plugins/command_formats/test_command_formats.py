"""Each format gives what is spoken, grouped by what it means."""

from collections import defaultdict
from pathlib import Path

import pytest

import textcomp

INPUTS = Path(__file__).parent / "inputs"


def wordings(source, **options):
    found = defaultdict(set)
    for row in textcomp.vocab(source, **options)["words"]:
        found[row["intent"]].add(row["word"])
    return found


def confused(source):
    return {frozenset((r["spoken"], r["heard"])) for r in textcomp.vocab(source)["confusions"]}


def test_a_talon_file():
    assert wordings(INPUTS / "tabs.talon", slot="number_small=1..2") == {
        "user.pane_open()": {"pane open", "pane new"},
        "user.pane_close()": {"pane close", "pane close now"},
        "user.pane_previous() sleep(50ms)": {"pane last", "pane past"},
        "user.pane_cycle()": {"pane fast"},
        "user.pane_jump(number_small), number_small=1": {"go pane 1"},
        "user.pane_jump(number_small), number_small=2": {"go pane 2"},
    }
    assert {"pane past", "pane fast"} in confused(INPUTS / "tabs.talon")
    assert {"pane past", "pane last"} not in confused(INPUTS / "tabs.talon")
    assert "with {number_small}" in textcomp.vocab(INPUTS / "tabs.talon").headline


def test_a_talon_folder(write):
    files = {
        "a.talon": "settings():\n    x = 1\ntag(): user.tabs\n^go {user.way}$: key(way)\n",
        "lists/way.talon-list": "list: user.way\n-\nup\n# no\ndown: 'south'\nlower: south\n",
        "lists/key.talon-list": "list: user.key\n-\ncolon: :\n",
        "a.py": "import talon\n",
    }
    assert wordings(write(files)) == {
        "key(way), way=up": {"go up"},
        "key(way), way=south": {"go down", "go lower"},
        "key=:": {"colon"},
    }


def test_an_alexa_model():
    found = wordings(INPUTS / "skill.json")
    peas = {"water peas", "water the peas", "water pea plants", "water the pea plants"}
    assert (len(found), found["WaterIntent, bed=peas"]) == (6, peas)
    assert {"mow the lawn", "sow the lawn"} in confused(INPUTS / "skill.json")
    assert "stop" in found["AMAZON.StopIntent"]


HOME = """language: en
intents:
  Lamp:
    data:
      - sentences: ["(lamp[s];<power>)", "dim-light {1..2:level}[%]"]
      - sentences: ["unlock {name}"]
        requires_context: {domain: lock}
        slots: {state: on}
expansion_rules:
  power: "{state}"
lists:
  state:
    values: [on, {in: "(off|out)", out: off}]
"""


def test_home_assistants_custom_sentences(write):
    folder = write({"en/a.yaml": HOME, "configuration.yaml": "scene: !include scenes.yaml\n"})
    found = wordings(folder, slot="name.lock=gate")
    assert found["Lamp, state=on"] == {"lamp on", "lamps on", "on lamp", "on lamps"}
    assert len(found["Lamp, state=off"]) == 8
    assert found["Lamp, level=2"] == {"dim light 2", "dim light 2 %"}
    assert found["Lamp, name=gate, state=on"] == {"unlock gate"}


def test_a_folder_in_two_languages(examples, write):
    rooms = write({"rooms.csv": "word,intent\nBad,bath\nBadezimmer,bath\n"}) / "rooms.csv"
    result = textcomp.vocab(examples / "vocabulary/home", language="de", slot=f"area={rooms}")
    rows = {row["word"]: row for row in result["words"]}
    assert rows["schalte licht badezimmer aus"]["intent"] == "HassTurnOff, area=bath"
    assert rows["schalte licht bad aus"]["source"] == "espeak"
    assert wordings(examples / "vocabulary/home")["HassNevermind"] == {"nevermind", "never mind"}


def test_a_wording_that_the_context_decides_hides_no_other_confusion(write):
    text = "intents:\n" + "".join(
        f"  {name}:\n    data:\n      - sentences: [door, door {name}]\n"
        f"        requires_context: {{state: {name}}}\n"
        for name in ("on", "off")
    )
    result = textcomp.vocab(write({"a.yaml": text}), fail_above=1)
    assert (set(result["words"]["word"]), result.failure) == ({"door", "door on", "door off"}, None)


@pytest.mark.parametrize("language", ["en", "de"])
def test_home_assistants_repository(data, language):
    result = textcomp.vocab(data / "commands/home-assistant", language=language, most_phrases=200)
    assert all(row["change"] != "(nothing) > (nothing)" for row in result["contrasts"])
    assert len({intent.split(",")[0] for intent in result["words"]["intent"]}) > 25
    assert not any(set("<>{}[]|") & set(word) for word in result["words"]["word"])
    alike = result.tables.get("homophones", {"words": []})["words"]
    assert all(len(set(words.split(" = "))) == 1 for words in alike)


def test_talons_community_lists(data):
    assert wordings(data / "commands/talon")["special_key=backspace"] == {"wipe", "delete"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "nlu.yml",
            'version: "3.1"\nnlu:\n- intent: fly\n  examples: |\n    - to [Paris](city)!\n'
            '    - to [the capital]{"entity": "city", "value": "Paris"}\n    - to [NYC](city)\n'
            "- intent: no\n  examples:\n  - text: no\n  - text: 👎\n"
            "- synonym: new york\n  examples: |\n    - NYC\n"
            "- regex: zip\n  examples: |\n    - \\d+\n",
        ),
        (
            "nlu.md",
            "## intent:fly\n- to [Paris](city)\n- to [the capital](city:Paris)\n- to [NYC](city)\n"
            "## intent:no\n- no\n## synonym:new york\n- NYC\n",
        ),
    ],
)
def test_rasa(write, name, text):
    assert wordings(write({name: text}) / name) == {
        "fly, city=paris": {"to paris", "to the capital"},
        "fly, city=new york": {"to NYC"},
        "no": {"no"},
    }


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.grxml": """<?xml version="1.0"?>
            <grammar xmlns="http://www.w3.org/2001/06/grammar" xml:lang="en-US" root="main">
              <rule id="main"><example>no</example><one-of>
                <item><item repeat="0-1">please</item> stop <tag>out="halt";</tag></item>
                <item weight="2">go <ruleref uri="b.grxml#n"/><tag>out.n=rules.n</tag></item>
                <item><ruleref special="VOID"/> never</item>
              </one-of></rule></grammar>""",
            "b.grxml": """<grammar><rule id="n" scope="public">
              <one-of><item>one</item><item><token>two</token></item></one-of></rule></grammar>""",
        },
        {
            "a.gram": "#ABNF 1.0 UTF-8;\nlanguage en-US; mode voice; root $main;\n"
            'tag-format <semantics/1.0>; meta "a" is "b";\n'
            '$main = please<0-1> stop {!{ out="halt" }!} | /2/ go $n {out.n=rules.n} | $VOID never;'
            'private $n = one!en | "two"; // done',
        },
        {
            "a.gram": "#JSGF V1.0;\ngrammar a;\n"
            "public <main> = [please] stop {halt} | go <n> {$.n=$n}; <n> = one | two;"
        },
    ],
    ids=["xml", "abnf", "jsgf"],
)
def test_grammars_with_tags(write, files):
    folder = write(files)
    for source in (folder, folder / next(iter(files))):
        groups = sorted(map(sorted, wordings(source).values()))
        assert groups == [["go one"], ["go two"], ["please stop", "stop"]]


def test_the_words_of_a_command_set_are_pronounced():
    found = textcomp.pronounce(INPUTS / "tabs.talon").first
    assert set(found["word"]) == {"pane", "open", "new", "close", "now", "last", "past", "fast"}


@pytest.mark.parametrize("command", ["vocab", "phrases"])
@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yaml", "commands:\n  - go\n", "no command format knows"),
        ("a.json", '{"go": 1}', "no command format knows"),
        ("a.xml", "<commands>go</commands>", "no command format knows"),
        ("a.txt", "go\nturn on {name}\n", ":2: 'turn on {name}' has markup"),
        ("a.txt", "go\nturn (on | off)\n", ":2: 'turn (on | off)' has markup"),
        ("a.txt", "commands:\n- go\n", "has markup"),
        ("a.txt", "go\ntab close: app.tab_close()\n", "has markup"),
        ("a.txt", "air: a\nbat: b\n", "keys with values"),
        ("a.txt", "go\tstart\nno\tstop\n", "Add a header"),
        ("a.talon", "go: a()\npane (open: b()\n", ":2: expected ')'"),
        ("a.talon", "go: a()\nstop\n", ":2: this is no command"),
        ("a.talon", "go <user.text>: a()\n", "--slot"),
        ("a.yaml", HOME.replace("<power>", "<none>"), "defines the rule <none>"),
        ("a.yaml", HOME.replace("<power>)", "<power>"), "brackets do not pair up"),
        ("a.yaml", "intents:\n  A: [sentences: x\n", "the YAML is broken"),
        ("a.yaml", "intents:\n  - sentences: x\n", ":1: expected keys with values under 'intents'"),
        ("a.json", '{"languageModel": {}}', "the key 'intents' is missing"),
        ("a.json", '{"languageModel": {\n', ":2: the JSON is broken"),
        ("a.grxml", "<grammar><rule id='a'>go</grammar>", "the XML is broken"),
        ("a.grxml", "<grammar root='a'><rule id='a'><b/></rule></grammar>", "<b> is no element"),
        ("a.gram", "#ABNF 1.0;\nroot $a;\n$a = go<9-2>;", ":3: '9-2' is no number of repeats"),
        ("a.gram", "#ABNF 1.0;\nroot $a;\n$a = $b;", "'#b' is not defined"),
    ],
    ids=lambda value: value[:25],
)
def test_what_cannot_be_read_is_refused(cli, write, command, name, text, message):
    run = cli(command, write({name: text}) / name)
    assert (run.status, run.out) == (1, "")
    assert message in run.err


def test_a_misspelt_slot_is_named(cli):
    run = cli("vocab", INPUTS / "skill.json", "--slot", "bead=corn")
    assert (run.status, "Did you mean 'bed'" in run.err) == (2, True)
