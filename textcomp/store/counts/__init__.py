"""N-gram counts and the tags that they need."""
