"""The formats in which voice products keep their commands."""
