"""Ontologies are read here from files, URLs and graphs. `load` is the way in."""
