"""An analysis as a terminal command and as a Python function, both from its signature."""
