"""How each language is pronounced."""
