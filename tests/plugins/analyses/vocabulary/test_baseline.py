"""`vocab --baseline` and `--add`: only what is new or clearly worse fails."""

import random
import shutil

import pytest

import textcomp

LETTERS = "list: user.letter\n-\nair: a\npit: p\nsit: i\nzip: z\nbat: b\n"
TALON = {
    "letter.talon-list": LETTERS,
    "keys.talon": "{user.letter}: key(letter)\nright: a()\nwrite: b()\n"
    "volume up: c()\ngo <n>: d()\n",
}
HOME = """language: en
intents:
  On:
    data: [sentences: ["turn on [the] {area} light[s]"]]
  Off:
    data: [sentences: ["turn off [the] {area} light[s]"]]
  Wait:
    data: [sentences: ["wait {1..60:n} minutes"]]
lists:
  area:
    values:
      - kitchen
      - bedroom
"""


@pytest.fixture
def gate(write):
    def run(old, changes, **options):
        files = {f"old/{name}": text for name, text in old.items()}
        root = write(files | {f"new/{name}": text for name, text in (old | changes).items()})
        slots = {"slot": "n=0..99"} if old is TALON else {}
        return textcomp.vocab(root / "new", baseline=root / "old", **slots, **options)

    return run


def test_old_homophones_pass(gate):
    assert gate(TALON, {}).failure is None
    assert gate(TALON, {"more.talon": "rearrange every purple umbrella: x()\n"}).failure is None
    assert (
        gate(TALON, {"keys.talon": "\n" + TALON["keys.talon"].replace("a()", "z()")}).failure
        is None
    )


def test_a_new_letter_fails_at_its_line(gate):
    result = gate(TALON, {"letter.talon-list": LETTERS + "pick: k\n"})
    row = result["changes"].rows()[0]
    assert "pick / pit" in result.failure
    assert (row["spoken"], row["heard"], row["before"], row["line"]) == ("pick", "pit", 0, 8)
    assert row["file"].endswith("new/letter.talon-list")
    assert not gate(TALON, {"letter.talon-list": LETTERS + "pick: k\n"}, fail_above=0.9).failure


def test_the_probability_is_the_audits(write):
    old, new = ["pit", "sit", "cancel"], ["pit", "sit", "cancel", "pick"]
    audit = {(r["spoken"], r["heard"]): r["probability"] for r in textcomp.vocab(new)["confusions"]}
    for row in textcomp.vocab(new, baseline=old)["changes"]:
        assert row["probability"] == pytest.approx(audit[row["spoken"], row["heard"]], rel=1e-4)


def test_harmless_commands_hide_no_bad_one(gate):
    harmless = "".join(f"{w} the telephone: f{w}()\n" for w in ("polish", "unwrap", "juggle"))
    assert "cup" in gate(TALON, {"b.talon": harmless + "volume cup: x()\n"}).failure


@pytest.mark.parametrize(
    ("before", "after", "fails"),
    [
        ("- bedroom\n", "- bedroom\n      - garage\n", False),  # on / off is no new cause
        ("- bedroom\n", "- bedroom\n      - bedrooms\n", True),
        ('"turn o', '"(turn|switch) o', False),
        ("{1..60:n}", "{1..99:n}", False),
        ("  Wait:", "  Up:\n    data: [sentences: [turn up the kitchen light]]\n  Wait:", True),
        ("  Wait:", "  Two:\n    data: [sentences: [wait 37 minutes]]\n  Wait:", True),
        ("  Wait:", "  Weigh:\n    data: [sentences: ['weigh {37..90:n} minutes']]\n  Wait:", True),
    ],
)
def test_changes_to_templates_and_lists(gate, before, after, fails):
    assert bool(gate({"a.yaml": HOME}, {"a.yaml": HOME.replace(before, after)}).failure) == fails


def test_a_better_wording_passes_and_a_worse_one_shows_what_it_was(gate):
    assert not gate(TALON, {"letter.talon-list": LETTERS.replace("pit", "pack")}).failure
    worse = gate(TALON, {"letter.talon-list": LETTERS.replace("air", "pits")})
    row = next(row for row in worse["changes"] if (row["spoken"], row["heard"]) == ("pits", "pit"))
    assert worse.failure
    assert 0 < row["before"] < row["probability"] / 5


def test_a_new_chain_fails(gate):
    old = {"a.talon": "back: a()\nbackspace: b()\n"}
    assert "backspace = back space" in gate(old, {"b.talon": "space: c()\n"}).failure


@pytest.mark.parametrize(
    "line", ["cup / up", "Volume up = volume cup  # agreed", "up\tcup", "up,cup"]
)
def test_accepted_pairs_are_silent(gate, tmp_path, line):
    (path := tmp_path / "accepted.txt").write_text(f"# pairs\n\n{line}\n")
    assert not gate(TALON, {"b.talon": "volume cup: x()\n"}, accept=path).failure
    assert gate(TALON, {"b.talon": "volume pup: x()\n"}, accept=path).failure


def test_a_bad_line_of_accepted_pairs_is_named(write):
    with pytest.raises(textcomp.TextcompError, match=r"a\.txt:2: 'go' is no pair"):
        textcomp.vocab(["go", "no"], accept=write({"a.txt": "go / no\ngo\n"}) / "a.txt")


def test_a_cost_tightens_the_gate():
    old = {"lock the door": "lock", "open the window": "air"}
    new = old | {"unlock the door": "unlock"}
    assert not textcomp.vocab(new, baseline=old, fail_above=0.2).failure
    assert textcomp.vocab(new, baseline=old, fail_above=0.2, cost="unlock=10").failure


def test_add_judges_the_same_way(cli, write):
    path = write(TALON) / "letter.talon-list"
    assert cli("vocab", path, "--add", "pick").status == 1
    assert cli("vocab", path, "--add", "rearrange every purple umbrella").status == 0
    result = textcomp.vocab(path, add="pick")
    row = result["additions"].rows()[0]
    assert row["probability"] < row["risk"]
    assert f"'pit', takes {row['probability']:.1%}" in result.headline


def test_one_file_against_a_folder_and_githubs_format(cli, write):
    root = write(
        {"old/a.talon": "pit: p()\n", "old/b.talon": "air: a()\n", "b.talon": "air: a()\npick: k()"}
    )
    run = cli("vocab", root / "b.talon", "--baseline", root / "old", "--format", "github")
    assert run.status == 1
    assert run.out.startswith(f"::error file={root}/b.talon,line=2::'pick' would be heard as 'pit'")
    assert "%25 of the time" in run.out


def test_a_change_to_home_assistants_english(data, tmp_path):
    root = data / "commands/home-assistant"
    shutil.copytree(
        root, tmp_path / "new", ignore=shutil.ignore_patterns("ar", "de", "fr", "sv", "zh*")
    )
    path = tmp_path / "new/sentences/en/HassNevermind/more.yaml"
    path.parent.chmod(0o755)
    path.write_text("language: en\ndata:\n  - sentences:\n      - volume cup\n")
    result = textcomp.vocab(tmp_path / "new/sentences/en", baseline=root / "sentences/en")
    row = result["changes"].rows()[0]
    assert (result.first["changed"][0], row["heard"], row["file"], row["line"]) == (
        1,
        "volume up",
        str(path),
        4,
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_gate_finds_the_new_confusions_that_listing_every_phrase_does(write, seed):
    generator, words = (
        random.Random(seed),
        ["fan", "van", "pin", "bin", "light", "right", "off", "on", "back", "pack"],
    )

    def rule(name):
        choices = (" | ".join(generator.sample(words, 3)) for _ in range(3))
        return " ".join(f"({choice})" for choice in choices) + f" [please] [now] [again] {{{name}}}"

    old, added = f"#JSGF V1.0;\npublic <a> = {rule('a')} | {rule('b')}", f" |\n{rule('new')}"
    root = write({"old.gram": f"{old};", "new.gram": f"{old}{added};"})
    audit = textcomp.vocab(root / "new.gram")
    is_new = {row["word"]: "new" in row["intent"] for row in audit["words"]}
    worst = max(
        (
            r["probability"]
            for r in audit["confusions"]
            if is_new[r["spoken"]] != is_new[r["heard"]]
        ),
        default=0,
    )
    changes = textcomp.vocab(root / "new.gram", baseline=root / "old.gram")["changes"]
    assert max(changes["probability"], default=0) >= 0.8 * worst - 0.002
    assert set(changes["line"]) <= {3}
