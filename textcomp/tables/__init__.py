"""Tables of results, and their forms as text, HTML and Arrow."""
