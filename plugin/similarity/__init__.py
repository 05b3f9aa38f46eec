"""Similarity of the terms of one ontology, and of genes annotated with them."""
