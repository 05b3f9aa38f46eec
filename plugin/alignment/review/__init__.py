"""Explaining mappings, and learning from a curator's decisions."""
