"""Scores a recogniser: pairs its output with a reference, aligns the two and counts the errors."""
