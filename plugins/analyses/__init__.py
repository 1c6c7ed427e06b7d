"""About textcomp."""

HELP_ORDER = 5  # `--help` lists these commands under the line above
