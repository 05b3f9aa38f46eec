"""Tables as people save them, and results as tables."""
