"""Output file formats."""
