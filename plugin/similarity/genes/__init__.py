"""The similarity of genes, or of anything else that is annotated with terms."""
