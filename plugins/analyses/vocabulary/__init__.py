"""How hard is this vocabulary to recognise, and what should change?"""

HELP_ORDER = 3  # `--help` lists these commands under the line above
