"""One module per source of ontologies, annotations and tables."""
