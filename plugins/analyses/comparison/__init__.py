"""How do these texts differ?"""

HELP_ORDER = 1  # `--help` lists these commands under the line above
