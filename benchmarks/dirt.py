"""Generated junk of the kinds that a crawl of the web has, on a target's own topic."""

import random
from collections import Counter
from itertools import pairwise

FUNCTION_WORDS = 100  # the commonest words of the pool
SITES = ["Acme", "Northside", "First Union", "Globex", "Initech", "Summit", "Harbor", "Pioneer"]
NOTICES = [
    "Click here to learn more about {0} and {1} at {site}",
    "Copyright {year} {site}. All rights reserved. {0} terms and conditions apply",
    "Home | {0} | {1} | {2} | About us | Contact us",
    "Sign in to see your {0}. Forgot your password? Create an account with {site}",
    "We use cookies to improve your {0} experience on {site}. Accept all cookies",
    "Was this article about {0} helpful? {year} people said yes",
]
SIGNATURES = ["- read more at {site}", "| Posted in {year} by admin", "Share this on Facebook"]
BAIT = ["best", "cheap", "free", "online", "top", "for", "near me", "and"]


def dirt(target: list[str], pool: list[str], own: list[str], lines: int, seed: int = 0):
    """Some lines of each kind. Spoilt sentences are made from `own`, which are on the topic."""
    dice = random.Random(seed)
    usual = Counter(word for line in pool for word in line.split()).most_common(FUNCTION_WORDS)
    common, sentences = {word for word, _ in usual}, [line.split() for line in target]
    tokens = [word for sentence in sentences for word in sentence]
    words = [w for w, _ in Counter(w for w in tokens if w not in common).most_common(40)]
    pairs = Counter(pair for each in sentences for pair in pairwise(each) if not common & {*pair})
    phrases = [" ".join(pair) for pair, _ in pairs.most_common(15)]

    def filled(template: str) -> str:
        site, year = dice.choice(SITES), dice.randint(1995, 2024)
        return template.format(*dice.sample(phrases + words[:10], 3), site=site, year=year)

    def garbled(line: str) -> str:
        line = line.replace("'", "’") if "'" in line else f"“{line}”"
        return line.encode().decode("cp1252", "replace")

    makers = {
        "stuffed phrases": lambda: " ".join(dice.choices(phrases, k=dice.randint(3, 7))),
        "stuffed words": lambda: " ".join(dice.sample(words, dice.randint(6, 14))),
        "bait": lambda: " ".join(
            f"{dice.choice(BAIT)} {dice.choice(phrases)}" for _ in range(dice.randint(3, 5))
        ),
        "word salad": lambda: " ".join(dice.choices(tokens, k=dice.randint(8, 16))),
        "loops": lambda: " ".join(dice.choice(own).split()[-4:] * dice.randint(3, 5)),
        "notices": lambda: filled(dice.choice(NOTICES)),
        "signatures": lambda: f"{dice.choice(own)} {filled(dice.choice(SIGNATURES))}",
        "mojibake": lambda: garbled(dice.choice(own)),
    }
    return {kind: [make() for _ in range(lines)] for kind, make in makers.items()}
