"""Groups the redundant terms of an enrichment result."""
