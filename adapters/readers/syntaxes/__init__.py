"""Each ontology syntax is parsed here into triples."""
