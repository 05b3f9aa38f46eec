"""How alike the terms of one ontology are, and the genes annotated with them."""
