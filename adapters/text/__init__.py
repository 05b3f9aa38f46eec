"""The text layer: tokens, folding, plurals, IDF and the keys of the corpus index."""
