"""Voices say commands, for `listen`."""
