"""Mappings between two ontologies."""
