"""Which text should train a model for this target?"""

HELP_ORDER = 2  # `--help` lists these commands under the line above
