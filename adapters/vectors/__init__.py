"""Entities as vectors of their text and their place in the graph."""
