"""Searching the texts: queries, their hits, and the lines that show them."""
