"""Ways to choose training text."""
