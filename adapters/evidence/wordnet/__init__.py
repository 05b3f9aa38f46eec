"""The built-in WordNet 3.0."""
