"""How are words used?"""

HELP_ORDER = 1.5  # `--help` lists these commands under the line above
