"""Adding, replacing and removing the texts of a database."""
