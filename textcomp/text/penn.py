"""Universal parts of speech for the tags of the Penn Treebank."""

_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD LS",
    "PART": "POS TO",
    "PRON": "PRP PRP$ WP WP$ EX",
    "PROPN": "NNP NNPS",
    "PUNCT": ". , : `` '' \" -LRB- -RRB- -LSB- -RSB- -LCB- -RCB- HYPH NFP PU",
    "SYM": "SYM $ #",
    "VERB": "VB VBD VBG VBN VBP VBZ",
    "X": "FW GW XX ADD",
}
UNIVERSAL = {tag: universal for universal, tags in _TAGS.items() for tag in tags.split()}
_BE = r"be am is are was were been being 'm 're 's"
_AUXILIARY = r"have has had having 've 'd do does did"
BE, AUXILIARY = frozenset(_BE.split()), frozenset(_AUXILIARY.split())


def universal_tag(tag: str, word: str, parent: str, later: list[str]) -> str:
    """Some tags turn on the word, its parent or the sisters after it. Unknown tags are kept."""
    universal, word = UNIVERSAL.get(tag, tag), word.lower().replace("’", "'")
    if universal == "VERB" and (word in BE or (word in AUXILIARY and "VP" in later)):
        return "AUX"
    if tag == "IN" and (parent == "SBAR" or "S" in later):
        return "SCONJ"
    if tag == "TO" and parent == "PP":
        return "ADP"
    if tag == "RB" and word in ("not", "n't"):
        return "PART"
    if tag in ("DT", "WDT") and parent in ("NP", "WHNP") and not later:
        return "PRON"
    return universal
