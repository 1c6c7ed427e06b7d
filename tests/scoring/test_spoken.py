"""What `wer` forgives by default, and what it never does."""

import jiwer
import numpy as np
import pytest
from whisper_normalizer.english import EnglishTextNormalizer

import textcomp
from textcomp.scoring import alignment
from textcomp.vocabularies.phonemizer import Phonemizer

KINDS = ("substitutions", "deletions", "insertions")
SYSTEMS = ("microsoft", "speechmatics", "rev-kaldi", "rev-espnet", "google", "amazon")


def pairs(text):
    return [tuple(map(str.strip, line.split(" | "))) for line in text.strip().splitlines()]


def errors(said, heard, **options):
    row = textcomp.wer([said], [heard], **options).first.rows()[0]
    return sum(row[kind] for kind in KINDS)


SAME = pairs("""
    We waited—nobody came. | we waited nobody came
    wait...what | wait what
    'hello there' | hello there
    yes - no | yes no
    \u200fافتح \u061cالباب | افتح الباب
    um i think uh it is twenty five percent | I think it is 25%.
    mr smith is gonna pay one hundred dollars | Mister Smith is going to pay $100.
    the colour of the centre is grey | The color of the center is gray.
    we do not know okay | We don’t know, OK?
    I can't | I cannot
    it's not | it isn't
    she'd've gone | she would have gone
    a colour-coded e-mail | a color coded email
    the U.S. web site | the US website
    an f b i agent | an FBI agent
    105 | a hundred and five
    1,250 | twelve hundred and fifty
    in 2005 | in two thousand and five
    in 2020 | in twenty twenty
    $1.5 million | one and a half million dollars
    $1,500,000 | 1.5 million dollars
    $2.50 | two dollars and fifty cents
    $2.50 | two fifty
    0.25 | point twenty five
    3.50 | 3.5
    -5 °C | negative five degrees celsius
    5 per cent | 5%
    10-15% | ten to fifteen percent
    7:30 p.m. | seven thirty PM
    at 7:00 | at seven
    March 3rd | march third
    March 3, 2021 | March 3rd, twenty twenty-one
    the 1990s | the nineteen nineties
    5 km | five kilometres
    5MB | 5 mb
    1 1/2 cups | one and a half cups
    Q3 R&D | q three r and d
    COVID-19 | covid nineteen
    amazon.com | amazon dot com
    World War II | world war 2
    Dr. Jones on Main St. | doctor jones on main street
    call 555-1204 | call five five five one two oh four
    to the café | to the cafe
    15 | fünfzehn
    $5 to $10 million | five to ten million dollars
    $5-10 | five to ten dollars
    $5 million to $2 billion | five million to two billion dollars
    on 9/11 | on nine eleven
    a (short) *note* | a short note
    at 12:30 | at half past twelve
    10k or 2x | ten thousand or two times
    the No. 5 | the number five
    the 100th | the hundredth
    I don't | i dont
    21 | vingt et un
    10 000 people | ten thousand people
    $10 000 | ten thousand dollars
    12 500 | twelve thousand five hundred
    5 200 | five two hundred
    1/2 cup | half a cup
    5 kg | five kilos
    5 mm wide | five mm wide
    5mm | five millimetres
""")
DIFFERENT = pairs("""
    fifty | 15
    fifteen | 1.5
    can | can't
    five | -5
    five pounds | $5
    we're | were
    $5 | £5
    $2.50 | €2.50
    5% | 5
    5 mm | 5
    5mm wide | five wide
    10 000 | ten
    5 mg | 5 kg
    100 | 1,000
    1st | one
    he's | he'd
    its | it's
    well | we'll
    a part | apart
    uh-huh | uh-uh
    go to the ER | go to the
    7 a.m. | 7 p.m.
    2 million | 2 billion
    1.05 | 1.5
    $5 million to $9 billion | five to nine billion dollars
    HH AH L OW | HH ER L OW
    1230 | half past twelve
    see (the other page) now | see now
""")


@pytest.mark.parametrize(("said", "heard"), SAME)
def test_the_same_speech_is_no_error(said, heard):
    assert errors(said, heard) == errors(heard, said) == 0


@pytest.mark.parametrize(("said", "heard"), DIFFERENT)
def test_a_real_error_is_never_forgiven(said, heard):
    assert errors(said, heard) > 0


@pytest.mark.parametrize(
    ("said", "heard", "wrong"),
    [
        ("ich habe 21 Äpfel für 3,50 €", "ich habe einundzwanzig Äpfel für drei Euro fünfzig", 0),
        ("wir kommen am 3. März um 6:00 Uhr", "äh wir kommen am dritten März um sechs Uhr", 0),
        ("wir kommen heute um sechs nach Hause", "wir kommen heute sechs nach Hause", 1),
        ("il y a 2 000 personnes au 3e étage", "il y a deux mille personnes au troisième étage", 0),
        ("nous avons 71 % des voix", "nous avons soixante et onze pour cent des voix", 0),
        ("tengo 21 años y 200 libros", "tengo veintiún años y doscientos libros", 0),
        ("tengo quince años", "tengo 50 años", 1),
        ("у меня нет 5 рублей ещё", "у меня нет пяти рублей еще", 0),
        ("今天下雨，我们不去公园。", "今天 下雨 我们 不 去 公园", 0),
        ("2024年增长了15%", "二零二四年嗯增长了百分之十五", 0),
        ("我有15个", "我有五十个", 2),
        ("りんごを3個ください", "りんご を 三 個 ください", 0),
        ("قرأتُ الكِتاب", "قرأت الكتاب", 0),
        ("أنا في البيت", "انا في البيت", 0),
        ("قال أن البيت كبير", "قال إن البيت كبير", 1),
        ("wir kommen heute um 18:30", "wir kommen heute um halb sieben", 0),
        ("wir kommen heute um 6:30", "wir kommen heute um halb sechs", 3),
        ("c'est l'homme du XIXe siècle", "c' est l' homme du dix-neuvième siècle", 0),
        ("en el siglo XX hubo una guerra", "en el siglo veinte hubo una guerra", 0),
        ("это было 9 мая 1945 года", "это было девятого мая тысяча девятьсот сорок пятого года", 0),
        ("это было в 2020 году", "это было в две тысячи двадцатом году", 0),
        ("это было в 2020 году", "это было в две тысячи двенадцатом году", 1),
        ("2020년에 갔어요", "이천이십년에 갔어요", 0),
        ("2020년에 갔어요", "이천 이십 년에 갔어요", 0),
        ("他看着这个问题", "他看著這個問題", 0),
        ("他看着这个问题", "他看著那個問題", 1),
        ("這個頭髮", "這個頭發", 1),
    ],
)
def test_the_texts_own_language_is_used(said, heard, wrong):
    assert errors(said, heard) == wrong


@pytest.mark.parametrize(
    "sound", ["[ Silence ]", "[BLANK_AUDIO]", "(upbeat music)", "♪", "<|en|>", "*door slams*"]
)
def test_a_sound_is_no_insertion(sound):
    assert errors("open the door", f"{sound} open the {sound} door") == 0


@pytest.mark.parametrize("language", ["en", "de", "fr", "es", "ru", "zh", "ja", "tr"])
def test_a_number_matches_its_own_words_and_no_others(language):
    values = np.random.default_rng(0).choice(3000, 40, replace=False)
    spell = Phonemizer(language=language).spell_out
    written, said = [str(value) for value in values], [spell(str(value)) for value in values]
    result = textcomp.wer(written, {"same": said, "next": said[1:] + said[:1]}, language=language)
    for row in result["utterances"]:
        assert (row["wer"] == 0) == (row["system"] == "same"), row


@pytest.mark.parametrize("language", ["en", "de", "zh"])
def test_any_text_matches_itself_and_is_all_deleted_by_silence(language):
    bits = [
        *"0123456789$€%.,:/-'()&@+°—½年 ",
        *["um", "it's", "May", "p.m.", "km", "to", "Uhr"],
        *" " * 9,
    ]
    random = np.random.default_rng(0)
    texts = ["".join(random.choice(bits, random.integers(1, 12))) for _ in range(300)]
    result = textcomp.wer(texts, {"same": texts, "silent": [""] * 300}, language=language)
    assert list(result.first["wer"]) == [0, 1]


def test_every_system_is_scored_on_the_same_words():
    said = ["Um, it's $125 in 2020, e-mail F B I."]
    heard = {"none": [""], "copy": said, "long": ["it is a hundred and twenty five dollars"]}
    rows = textcomp.wer(said, heard).first
    assert len(set(rows["words"])) == 1
    assert list(rows["wer"][:2]) == [1, 0]


def test_the_way_a_number_is_written_does_not_change_its_errors():
    assert errors("pay 1,260 now", "pay 1,250 now") == 1
    assert errors("pay 1,260 now", "pay one thousand two hundred fifty now") == 1


def test_words_are_those_of_every_command():
    text = "L'arbre—c'est\u200e tout... «peut-être» oui/non"
    for options in ({"language": "fr"}, {"language": "en"}, {"tokenizer": "whitespace"}):
        words = textcomp.sql([text, text], "SELECT count(*) AS n FROM tokens", **options).first["n"]
        assert 2 * textcomp.wer([text], [text], **options).first["words"][0] == words[0]


def test_case_and_punctuation_can_count():
    said, heard = "Don't pay $5, Ann.", "Do not pay five dollars ann"
    found = [errors(said, heard, **{name: True}) for name in ("keep_case", "keep_punctuation")]
    assert found == [1, 2]


def test_characters_are_the_unit_without_spaces():
    said = ["请打开WiFi，好吗？"] * 10
    result = textcomp.wer(
        said, {"bare": ["请打开 wifi 好吗"] * 10, "wrong": ["请打开wife，好吗？"] * 10}
    )
    assert [(row["words"], row["wer"]) for row in result.first] == [(60, 0), (60, 1 / 6)]
    assert "bare has the lowest character error rate" in result.headline
    assert result.first["raw_wer"][0] > result.first["raw_wer"][1]


@pytest.mark.parametrize(
    "line",
    [
        "nyc = New York",
        "New York\tnyc",
        "from,to\nnyc,new york",
        "[NYC] => [NEW YORK] / [ ] __ [ ]",
    ],
)
@pytest.mark.parametrize("normalise", ["spoken", "whisper", "none"])
def test_a_users_own_equivalences(write, line, normalise):
    options = {"map": write({"map.txt": line}) / "map.txt", "normalise": normalise}
    assert errors("to New York, then", "to NYC then", **options) == 0
    assert errors("to nyc", "to new work", **options) == 1


def test_python_can_give_the_map_and_the_terms():
    result = textcomp.wer(["go to nyc"], ["go to new york"], map={"nyc": "new york"}, terms=["NYC"])
    assert (result.first["wer"][0], result["terms"]["recall"][0]) == (0, 1)


def test_a_bad_map_names_its_line(write):
    with pytest.raises(textcomp.TextcompError, match=r"map.txt.*2"):
        errors("a", "a", map=write({"map.txt": "a = b\nnew york city"}) / "map.txt")


def test_whisper_is_the_leaderboards_normaliser():
    said, heard = (list(side) for side in zip(*SAME[:4], *SAME[5:], *DIFFERENT, strict=True))
    normalised = (list(map(EnglishTextNormalizer(), side)) for side in (said, heard))
    rate = textcomp.wer(said, heard, normalise="whisper").first["wer"][0]
    assert rate == pytest.approx(jiwer.wer(*normalised))


def test_the_earnings_calls_rank_as_after_whispers_normaliser(data):
    files = data / "earnings/said", [data / "earnings" / name for name in SYSTEMS]
    ours, theirs = (textcomp.wer(*files, normalise=n).first["wer"] for n in ("spoken", "whisper"))
    assert 100 * theirs == pytest.approx([12.57, 13.45, 14.24, 14.40, 14.72, 15.80], abs=0.006)
    assert list(ours) == sorted(ours)
    assert (ours <= theirs + 0.01).all()


def test_cutting_a_long_call_changes_no_count(data, monkeypatch):
    files = (data / "earnings" / side / "4386541.nlp.gz" for side in ("said", "rev-kaldi"))
    cut = textcomp.wer(*(files := list(files))).first.rows()
    monkeypatch.setattr(alignment, "TABLE_CELLS", alignment.MOST_CELLS)
    assert [textcomp.wer(*files).first[kind][0] for kind in KINDS] == [cut[0][k] for k in KINDS]
