"""Saving links inside an ontology file."""
