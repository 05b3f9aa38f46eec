"""Corpora, WordNet, hit-count services and images."""
