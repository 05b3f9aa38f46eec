"""Writing links as triples, and deciding what a write may replace."""
