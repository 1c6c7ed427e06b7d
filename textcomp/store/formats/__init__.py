"""Database files and their format versions."""
