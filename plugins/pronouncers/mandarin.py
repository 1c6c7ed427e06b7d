"""Mandarin in IPA, with its tones, from pypinyin's readings. Latin letters are read as English."""

import re
from functools import cache

import textcomp
from textcomp.phonetics import Form
from textcomp.text.verbalisation.readings import table_of
from textcomp.vocabularies import Pronouncer

from .english.dictionary import look_up
from .english.pronouncer import guess

_INITIALS = table_of(
    "b=p; p=pʰ; m=m; f=f; d=t; t=tʰ; n=n; l=l; g=k; k=kʰ; h=x; j=tɕ; q=tɕʰ; x=ɕ; zh=ʈʂ; ch=ʈʂʰ; "
    "sh=ʂ; r=ɻ; z=ts; c=tsʰ; s=s"
)
_FINALS = table_of(  # * is where the tone is written
    "a=a*; o=w/o*; e=ɤ*; ê=ɛ*; i=i*; u=u*; v=y*; er=ɚ*; ai=aɪ*; ei=eɪ*; ao=aʊ*; ou=oʊ*; an=a*/n; "
    "en=ə*/n; ang=ɑ*/ŋ; eng=ə*/ŋ; ong=ʊ*/ŋ; ia=j/a*; ie=j/ɛ*; iao=j/aʊ*; iou=j/oʊ*; ian=j/ɛ*/n; "
    "in=i*/n; iang=j/ɑ*/ŋ; ing=i*/ŋ; iong=j/ʊ*/ŋ; io=j/o*; ua=w/a*; uo=w/o*; uai=w/aɪ*; "
    "uei=w/eɪ*; uan=w/a*/n; uen=w/ə*/n; uang=w/ɑ*/ŋ; ueng=w/ə*/ŋ; ve=ɥ/ɛ*; van=ɥ/ɛ*/n; vn=y*/n"
)
_APICAL = ("zh", "ch", "sh", "r", "z", "c", "s")  # after these, i is another vowel
_TONES = {"1": "˥", "2": "˧˥", "3": "˨˩˦", "4": "˥˩"}
_RUN = re.compile(r"([A-Za-z]+(?:'[a-z]+)?)|([〇㐀-鿿\U00020000-\U0003ffff]+)|[^\W_]|[%°$€£¥+&@]")


@textcomp.hookimpl
def register_pronouncers(register: textcomp.Register) -> None:
    summary = "Mandarin with its tones, from pypinyin"
    register(
        Pronouncer("mandarin", summary, languages=["zh"], pronounce=pronounce, source="pinyin")
    )


def pronounce(word: str, language: str) -> list[Form]:
    from pypinyin import Style, lazy_pinyin

    phones: list[str] = []
    for latin, han in _RUN.findall(word):
        if latin:
            phones += (look_up(f"{latin}." if len(latin) == 1 else latin) or [guess(latin)])[0]
            continue
        syllables = lazy_pinyin(han, Style.TONE3, errors="ignore", tone_sandhi=True)
        if not han or len(syllables) < len(han):
            return []
        phones += [phone for syllable in syllables for phone in _phones(syllable)]
    return [tuple(phones)] if phones else []


@cache
def _phones(syllable: str) -> Form:
    from pypinyin.contrib.tone_convert import to_finals, to_initials

    initial, final = to_initials(syllable), to_finals(syllable)
    # Interjections such as 嗯 are a nasal alone.
    rhyme = ["ɨ*"] if final == "i" and initial in _APICAL else _FINALS.get(final, ["ə*", "n"])
    tone = _TONES.get(syllable[-1], "")
    return (*_INITIALS.get(initial, ()), *(phone.replace("*", tone) for phone in rhyme))
