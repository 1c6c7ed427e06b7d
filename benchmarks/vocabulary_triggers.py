"""Where reported false triggers rank among the stretches of the State of the Union addresses.

python benchmarks/vocabulary_triggers.py
"""

from vocabulary_data import arguments, header

import textcomp

ACCIDENTS = {
    "Alexa": ["election", "unacceptable"],
    "Amazon": ["and the zone"],
    "Cortana": ["Montana"],
}

session = textcomp.Session(language="en")
print(header("Wake word | Accident | Probability | Likelier stretches per million words"))
with session.open(arguments(__doc__).parse_args().data / "sotu") as corpus:
    for command, accidents in ACCIDENTS.items():
        found = session.run("triggers", [command], corpus, most_rows=10**7).first
        for accident in accidents:
            chance = session.run("triggers", [command], {"a": accident}).first["probability"][0]
            likelier = found["count"][found["probability"] > chance].sum() / corpus.sizes.sum()
            print(f"| {command} | {accident} | {chance:.2g} | {1e6 * likelier:,.0f} |")
