"""Word models say which words are heard for which, given how phones are misheard."""
