"""Triples are interpreted here as the entities, texts and edges of an ontology."""
