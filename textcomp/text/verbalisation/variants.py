"""Other ways to write a word that is said the same: contractions, abbreviations and spellings."""

import re
import unicodedata
from functools import cache

from textcomp.text.verbalisation.english import UNITS, roman, roman_value
from textcomp.text.verbalisation.numbers import every_form
from textcomp.text.verbalisation.readings import table_of, unaccented

FILLERS = {
    language: re.compile(f"{own}|h+m+|m{{2,}}h?")
    for language, own in {
        "": "eh+m+|uh+m*",
        "en": "u+h+m*|u+m+|e+r+m+|er|a+h+|eh+m*",
        "de": "[äö]+h+m*|eh+m+|uh+m*",
        "es": "e+h+m*|e+m+",
        "fr": "h?e+u+h*m?|hum",
        "it": "e+h+m*|uh+m+",
        "nl": "e+u?h+m*|u+h+m*",
        "pl": "y{2,}|e{2,}",
        "pt": "ã+h*|ahn|hum|e+h+m*",
        "ru": "э+(-э+)*м*|[гх]?м{2,}|[гх]м",
        "sv": "[eäö]+h+m*",
    }.items()
}
UNSPACED_FILLERS = re.compile("[嗯呃]+|え[ーえ]*っと|えーと|えー+|あのー+")

_WORDS = {
    "en": table_of(
        "can't=cannot/can not; cannot=can not; won't=will not; shan't=shall not; let's=let us; "
        "ain't=aint; y'all=you all; gonna=going to; wanna=want to/want a; gotta=got to/got a; "
        "kinda=kind of; sorta=sort of; outta=out of; lotta=lot of; dunno=don't know/do not know; "
        "lemme=let me; gimme=give me; woulda=would have; coulda=could have; shoulda=should have; "
        "'cause cuz=because; 'em=them; 'n'=and; 'til til=till/until; c'mon=come on; ma'am=madam; "
        "ok o.k=okay; alright=all right; mhm mmhmm=mm-hmm; percent=per cent; o'clock=oclock; "
        "mr=mister; mrs=missus/missis; ms=miz/miss; dr=doctor/drive; prof=professor; "
        "st=saint/street; mt=mount; jr=junior; sr=senior; capt=captain; lt=lieutenant; "
        "sgt=sergeant; col=colonel; gen.=general; gov.=governor; sen.=senator; rev.=reverend; "
        "rep.=representative; pres.=president; hon.=honorable; asst=assistant; esq=esquire; "
        "ave=avenue; blvd=boulevard; rd=road; apt.=apartment; dept=department; inc=incorporated; "
        "corp=corporation; co.=company; ltd=limited; vs v.=versus; etc=et cetera/etcetera; "
        "e.g=for example; i.e=that is; approx=approximately; jan.=january; feb=february; "
        "mar.=march; apr.=april; aug=august; sep sept=september; oct=october; nov=november; "
        "dec=december"
    ),
    "de": table_of(
        "dr=Doktor; prof=Professor; hr.=Herr/Herrn; fr.=Frau; st.=Sankt; nr=Nummer; str=Straße; "
        "z.b=zum Beispiel; d.h=das heißt; usw=und so weiter; bzw=beziehungsweise; ca=circa/zirka; "
        "mio=Millionen/Million; mrd=Milliarden/Milliarde; ok=okay"
    ),
    "es": table_of(
        "sr=señor; sra=señora; srta=señorita; dr=doctor; dra=doctora; ud=usted; uds=ustedes; "
        "etc=etcétera"
    ),
    "fr": table_of(
        "m. mr=monsieur; mme=madame; mlle=mademoiselle; dr=docteur; pr=professeur; st=saint; "
        "ste=sainte; etc=et cetera; ok=okay; clef=clé"
    ),
    "it": table_of(
        "sig=signor/signore; dott=dottor/dottore; prof=professor/professore; ecc=eccetera"
    ),
    "nl": table_of(
        "dhr=de heer; mevr=mevrouw; dr=dokter/doctor; bijv=bijvoorbeeld; 't=het; 'n=een"
    ),
    "pt": table_of("sr=senhor; sra=senhora; dr=doutor; dra=doutora; pra=para/para a"),
}
# Written as one word or as two, with one sound and meaning. "a part" and "every day" are not.
_COMPOUNDS = (  # noqa: SIM905
    "web site,web page,web cast,health care,child care,day care,data base,data set,smart phone,"
    "cell phone,e mail,e commerce,on line,off line,on board,on site,back yard,voice mail,wi fi,"
    "time frame,time line,time stamp,cash flow,work flow,work force,work place,road map,life cycle,"
    "check list,play list,user name,file name,home page,hard ware,soft ware,lap top,head count,"
    "market place,share holder,stake holder,air line,air port,bath room,bed room,class room,"
    "ice cream,hot dog,seat belt,week end,good bye,good night,any more,any time,tail wind,head wind"
).split(",")
_ENDINGS = {
    "en": table_of("n't=not; 're=are; 've=have; 'll=will/shall; 'm=am; 'd=would/had; 's=is/has"),
    "de": table_of("'s=es"),
}
_SYMBOLS = table_of(
    "de=und; fr=et; es=y; it pt=e; nl=en; sv=och; da no nb=og; pl=i; ru=и"
)  # what & is
_VOWEL_POINTS = re.compile("[\u0591-\u05bd\u05bf-\u05c7\u064b-\u0652\u0670\u0640]")
# Unlike we're and we'll, these are no other word without it.
_NEEDS_NO_APOSTROPHE = re.compile(
    r"\w+n't|\w+'ve|i'm|(you|they)'(re|ll|d)|(that|what|there|he|she)'s"
)
_ROMAN = re.compile("(?=[IVX]{2})(X{0,3}(?:IX|IV|V?I{0,3}))(e|ème)?")  # XIXe is French
_SPELLINGS = {"ru": {"ё": "е"}, "de": {"ß": "ss"}, "fr": {"œ": "oe", "æ": "ae"}}


def is_filler(word: str, language: str) -> bool:
    """Whether a word is a hesitation, such as `um`. In capitals, ER is a place."""
    return bool(FILLERS.get(language, FILLERS[""]).fullmatch(word.lower())) and word != "ER"


def variants(word: str, language: str, has_point: bool = False) -> list[str]:
    """The other ways to write a word. `has_point` says that a full stop follows it."""
    lower, known = word.lower(), _words(language)
    found = list(known.get(f"{lower}." if has_point else lower) or known.get(lower, []))
    if 0 < lower.count("'") <= 3 and not found:
        found += _uncontracted(lower, language)
    if language == "en" and _NEEDS_NO_APOSTROPHE.fullmatch(lower):
        found.append(lower.replace("'", ""))
    if not lower.isascii():
        plain = _VOWEL_POINTS.sub("", unicodedata.normalize("NFC", lower))
        plain = plain.translate(str.maketrans(_SPELLINGS.get(language, {})))
        found += {unaccented(plain) if language == "en" else plain} - {lower}
    if word[0].isupper():
        found = [each[0].upper() + each[1:] for each in found]
        found += _numeral_ways(numeral, language) if (numeral := _ROMAN.fullmatch(word)) else ()
    return found


def careless_spellings(word: str) -> list[str]:
    """An Arabic word as it is often typed, without the hamza that tells some words apart."""
    plain = "" if word.isascii() else _VOWEL_POINTS.sub("", word)
    return [bare] if (bare := re.sub("[أإآ]", "\u0627", plain)) != plain else []


def _numeral_ways(numeral: re.Match[str], language: str) -> list[str]:
    if language == "en":
        return [] if numeral[2] else roman(numeral[1])
    value = roman_value(numeral[1])
    return every_form(value, language) * (not numeral[2]) + every_form(value, language, "ordinal")


def _uncontracted(word: str, language: str) -> list[str]:
    known = _words(language)
    if language == "en" and word.endswith("in'"):
        return [f"{word[:-1]}g"]
    for ending, fulls in _ENDINGS.get(language, {}).items():
        if word.endswith(ending) and (stem := word.removesuffix(ending)):
            stems = [stem, *known.get(stem, ()), *_uncontracted(stem, language)]
            if stem in ("how", "what", "where", "when", "why", "who"):
                fulls = [*fulls, *{"'d": ["did"], "'s": ["does"]}.get(ending, ())]
            whole = [each + ending for each in stems[1:]]
            return [f"{each} {full}" for each in stems for full in fulls] + whole
    return []


@cache
def _words(language: str) -> dict[str, list[str]]:
    if language != "en":
        return _WORDS.get(language, {}) | {"&": _SYMBOLS.get(language, [])}
    from whisper_normalizer.english import EnglishSpellingNormalizer

    british = EnglishSpellingNormalizer().mapping.items()
    spellings = {word: [american.partition("<")[0]] for word, american in british}
    units = {
        sign.lower(): [one, *(many or [f"{one}s"])]
        for sign, (one, *many) in UNITS.items()
        if sign.isalpha() and sign[1:]
    }
    compounds = {
        (a + b + s): [f"{a} {b}{s}"] for a, b in map(str.split, _COMPOUNDS) for s in ("", "s")
    }
    return spellings | compounds | units | _WORDS[language]
