"""One module per target that links are written to."""
