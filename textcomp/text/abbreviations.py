"""The words that decide whether a period ends a sentence, by language."""

import functools

LONGEST = 10  # letters in an abbreviation


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


# These come before a name or an example, so they end no sentence.
TITLES = _words(
    "mr mrs ms messrs dr prof mme mlle vs cf viz e.g i.e z.b d.h bzw vgl np tzn tj tzw např tzv "
    "т.е напр им"
)
# These often end a sentence, and do so before any capital.
CLOSING = _words(
    "etc inc ltd corp jr esq a.m p.m usw itd itp atd apod vb osv jne ecc enz гг вв т.д т.п "
    "н.э др n.e chr j.-c"
)
ENGLISH_CLOSING = _words("co sr")
YEARS = _words("г в r w")  # the same after a number
LETTER_WORDS = _words("a à e é è i o y я")
BEFORE_NUMBERS = _words("no nos art sec ch fig figs vol vols p pp mar jun jul sat sun")
FOREIGN_BEFORE_NUMBERS = _words("abb bd fig obr pag pág rys tab гл рис стр табл")
ENGLISH = _words(
    "st mt ft rev hon gen col capt lt lieut sgt maj cpl adm cmdr brig gov sen rep pres supt insp "
    "fr wm geo chas thos jas al approx dept univ assn bros ave blvd rd est ca ed eds eq ibid op "
    "cit chap sect oz lb lbs jan feb apr aug sep sept oct nov dec tue tues thu thur thurs fri "
    "calif fla conn"
)
# Languages that write ordinals as `3.` and may have a capital after them.
CAPITAL_ORDINALS = _words("de lb tr az")

# Function words, whose capital shows that a sentence starts even after an abbreviation.
STARTERS = {
    "en": "a an the this that these those there it its he she we they you i his her our their my "
    "your but and so then however yet if when while as after although because in on at for what "
    "who why how where do did is are was now some many most no not it's i'm we're that's",
    "de": "der die das den dem ein eine er sie es wir ich du ihr man dies diese dieser dieses "
    "dann da dort danach doch aber und auch als wenn im in am auf mit nach bei für von so was wie",
    "fr": "le la les un une il elle ils elles on nous vous je ce cette ces cela mais et puis en "
    "dans au pour si c'est",
    "es": "el la los las un una él ella yo este esta esto pero y en por se no es su luego",
    "it": "il lo la i gli le un una lui lei io questo questa ma e poi in nel per non si",
    "pt": "o a os as um uma ele ela eu este esta isso mas e em no na por não se depois",
    "nl": "de het een hij zij ze we ik je dit dat deze er maar en in op toen daarna",
    "sv": "den det de en ett han hon vi jag du men och i på sedan detta",
    "da": "den det de der en et han hun vi jeg du men og i på så dette",
    "no": "den det de en et han hun vi jeg du men og i på så dette",
    "fi": "se hän he me minä tämä mutta ja kun sitten",
    "pl": "to ten ta on ona oni ale a i w na z po nie jest jednak potem",
    "cs": "to ten ta on ona ale a v ve na z po je jeho potom",
    "tr": "bu şu o bir ben biz onlar ama ancak ve sonra daha",
    "ru": "это этот эта он она они мы я но а и в на по с у однако затем его",
    "uk": "це цей він вона вони ми я але а і в у на однак потім",
}


@functools.cache
def starters(language: str) -> frozenset[str]:
    return _words(STARTERS.get(language, ""))


def is_abbreviation(word: str, language: str) -> bool:
    """sentencex keeps lists for many languages, but shows them only by where it splits."""
    if language == "en" or len(word) > LONGEST:
        return word.lower() in ENGLISH
    import sentencex

    return len(sentencex.segment(language, f"Xx xx {word}. Xx xx.")) == 1
