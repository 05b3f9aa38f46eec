"""Keeping a mapping set right while its ontologies change: checking it, and updating it."""
