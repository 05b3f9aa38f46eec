"""The names of two ontologies, and how they differ."""
