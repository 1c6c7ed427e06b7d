"""Text that texts share: passages, near-copies, and what leaks from a test set."""

from textcomp.overlap.leaks import Leaks, TestSet
from textcomp.overlap.near_copies import copy_groups

__all__ = ["Leaks", "TestSet", "copy_groups"]
