"""Array and sparse-matrix operations that know nothing of ontologies."""
