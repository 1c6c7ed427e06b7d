"""Metadata, and the filters, labels, groups and windows that it defines."""
