"""Keep and query corpora."""

HELP_ORDER = 4  # `--help` lists these commands under the line above
