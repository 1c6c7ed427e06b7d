"""Verbalisation: how numbers, money, units, times and symbols are read aloud."""
