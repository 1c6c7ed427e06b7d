"""Recognisers turn speech into text, for `listen`."""
