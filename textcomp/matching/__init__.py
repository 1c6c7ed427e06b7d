"""From a transcript to the command that was meant: a search of the grammar, and rejection."""
