"""From inputs to stored sentences."""
