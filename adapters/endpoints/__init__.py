"""Reading from and writing to SPARQL endpoints."""
